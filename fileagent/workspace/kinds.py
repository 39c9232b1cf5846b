"""Kinds of file, and the folders that sorting by type makes for them."""

import re
from collections.abc import Callable, Iterable

from .names import SPLIT_TYPES, split_name

_RAW = "raw cr2 cr3 nef arw dng orf rw2 raf srw pef"
_WORD = "doc docx docm odt rtf wps pages"
_EXCEL = "xls xlsx xlsm xlsb"
_LISTS = {
    "image": f"jpg jpeg jfif png gif webp heic heif avif bmp tif tiff svg ico psd {_RAW}",
    "video": "mp4 m4v mov avi mkv webm wmv flv mpg mpeg 3gp mts m2ts rmvb",
    "audio": "mp3 m4a m4b aac wav flac ogg opus wma aif aiff ape amr mid",
    "document": f"pdf txt md markdown rst tex {_WORD}",
    "spreadsheet": f"{_EXCEL} csv tsv ods numbers et",
    "presentation": "ppt pptx pps ppsx odp key dps",
    "archive": "zip rar 7z tar gz tgz bz2 xz zst",
    "installer": "exe msi msix dmg pkg deb rpm apk appimage iso",
    "code": "py ipynb js jsx ts tsx java kt c h cpp hpp cs go rs rb php swift r lua pl sh bat ps1 "
    "sql html htm css json yaml yml toml xml",
    "ebook": "epub mobi azw azw3 fb2 djvu",
    "font": "ttf otf ttc woff woff2",
    "subtitle": "srt vtt ass ssa sub idx smi lrc",
    "word": _WORD,
    "excel": _EXCEL,
    "raw": _RAW,
    "jpg": "jpg jpeg",
}
EXTENSIONS = {kind: frozenset(names.split()) for kind, names in _LISTS.items()}
# Pictures told by the names that phones and apps give them.
_NAMED_PICTURES = {
    "screenshot": r"screen[ _-]?(shot|cap)|^scr[_-]|^snipaste|^cleanshot|^capture\b|截[图屏圖]"
    r"|屏幕快照|bildschirmfoto|capture d.écran|captura de pantalla|スクリーンショット",
    "whatsapp": r"-wa\d{4}|^whatsapp ",
    "wechat": r"^(微信图片|微信截图|mmexport|wx_camera|wechat|weixin)",
}
KINDS = (*EXTENSIONS, *_NAMED_PICTURES)
_PART_NUMBER = re.compile(rf"(\.(?:{SPLIT_TYPES}))\.\d{{3}}\Z|\.part\d+(\.rar)\Z", re.IGNORECASE)
_ALIASES = {"photo": "image", "picture": "image", "music": "audio", "movie": "video"}

# The English name, the Chinese name, then other names under which the folder may exist.
_FOLDERS = {
    "image": "Images 图片 Pictures Photos Pics 照片 相片",
    "video": "Videos 视频 Movies Films 影片",
    "audio": "Audio 音频 Music Songs 音乐",
    "document": "Documents 文档 Docs",
    "spreadsheet": "Spreadsheets 表格 Sheets",
    "presentation": "Presentations 演示文稿 Slides 幻灯片",
    "archive": "Archives 压缩包 Compressed Zips 压缩文件",
    "installer": "Installers 安装包 Programs Software 软件",
    "code": "Code 代码 Scripts",
    "ebook": "Ebooks 电子书 Books",
    "font": "Fonts 字体",
    "subtitle": "Subtitles 字幕",
    "other": "Other 其他 Others Misc",
}
_KIND_OF = {ext: kind for kind in _FOLDERS if kind != "other" for ext in EXTENSIONS[kind]}


def extension(name: str) -> str:
    """The whole extension, in lower case and without its dot: "tar.gz"."""
    return split_name(unnumbered(name))[1][1:].lower()


def unnumbered(name: str) -> str:
    """The name of an archive's part without its number: "a.7z" for "a.7z.001"."""
    return _PART_NUMBER.sub(r"\1\2", name) if name[-1:] in "0123456789rR" else name


def kind_of(name: str) -> str:
    _, dot, ext = unnumbered(name).rpartition(".")
    return _KIND_OF.get(ext.lower(), "other") if dot else "other"


def folder_names(kind: str) -> list[str]:
    return _FOLDERS[kind].split()


def known_kind(word: str) -> str | None:
    """The kind that a word such as "Photos" means, if any."""
    word = word.lower().strip().removesuffix("s")
    word = _ALIASES.get(word, word)
    return word if word in KINDS else None


def _words(values: Iterable[str]) -> list[str]:
    return [word.strip() for value in values for word in re.split("[,，、]", value.strip(", "))]


def _endings(word: str) -> set[str]:
    """An extension as typed, and "pdf" too for "PDFs"."""
    ending = word.lower().strip(" *.")
    if ending == "tar":  # people call all of these tar files
        return {"tar", "tgz", "tar.gz", "tar.bz2", "tar.xz", "tar.zst"}
    plural = ending.endswith("s") and len(ending) > 3 and ending[:-1] in _KIND_OF
    return {ending, ending[:-1]} if plural and ending not in _KIND_OF else {ending}


def type_test(kinds: Iterable[str], extensions: Iterable[str]) -> Callable[[str], bool]:
    """A test for names of any of these kinds or extensions. An unknown kind is an extension."""
    words = _words(extensions)
    if {"*", "*.*", ".*"} & set(words):
        return lambda name: True
    endings, patterns = {ending for word in words for ending in _endings(word)}, []
    for word in _words(kinds):
        kind = known_kind(word)
        if kind in _NAMED_PICTURES:
            patterns.append(re.compile(_NAMED_PICTURES[kind], re.I))
        else:
            endings |= EXTENSIONS[kind] if kind else _endings(word)
    dotted = tuple(f".{ending}" for ending in endings)

    def test(name: str) -> bool:
        if name.lower().endswith(dotted) or unnumbered(name).lower().endswith(dotted):
            return True
        if "" in endings and not extension(name):
            return True
        return any(pattern.search(name) for pattern in patterns) and kind_of(name) == "image"

    return test
