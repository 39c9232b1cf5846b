"""Which reader takes which extension."""


def _set_of(names: str) -> frozenset[str]:
    return frozenset(names.split())


MARKUP = _set_of("html htm xhtml eml mbox mht mhtml rtf")
PLAIN = {"", *MARKUP} | _set_of(
    "txt text md markdown rst org adoc tex bib log csv tsv json jsonl ndjson ipynb xml svg gpx kml"
    " yaml yml toml ini cfg conf properties ics vcf srt vtt ass ssa lrc"
    " py pyi js mjs cjs jsx ts tsx vue css scss less c h cc cpp hpp cs java kt scala go rs swift"
    " m rb php pl lua r jl dart sql sh bash zsh fish bat cmd ps1 diff patch"
)
OFFICE = _set_of("docx docm dotx xlsx xlsm xltx pptx pptm ppsx potx odt ods odp")
PICTURE = _set_of(
    "jpg jpeg jpe jfif heic heif hif avif png webp tif tiff"
    " dng cr2 cr3 nef nrw arw sr2 orf rw2 pef srw raf"
)
VIDEO = _set_of("mp4 m4v mov 3gp 3g2")
AUDIO = _set_of("mp3 m4a m4b flac ogg oga opus wav aif aiff wma")
