"""The paperwork of one call: each document's page and its facts, with OCR where it is allowed."""

from collections.abc import Callable, Collection
from typing import BinaryIO, TypeVar

from ..workspace.view import Entry, Workspace
from .documents.page import Found, Page
from .documents.reading import Allow, Document, document_in, page_of, sender_in_picture
from .in_pairs import in_pairs
from .opening import Missing, lacks_only_text, last_extension, read_entry
from .readers import failures_as_unreadable
from .readers.ocr import PICTURES
from .readers.records import NO_TEXT, NoText
from .scans import ScanAllowance

T = TypeVar("T")


class Papers:
    def __init__(self, workspace: Workspace, scans: ScanAllowance) -> None:
        self._workspace, self._scans = workspace, scans
        self._documents: dict[Entry, Document | str] = {}  # or why it could not be read

    def page(self, entry: Entry) -> Page:
        return self._read(entry, page_of, self._scans.take)

    def stated(self, entry: Entry, fact: str) -> Found:
        """The document's own date, sender, reference or total."""
        if not self._documents:
            self._read_ahead(self._scans.files)
        if entry not in self._documents:
            try:
                self._documents[entry] = self._read(entry, document_in, self._scans.take)
            except Missing as missing:
                self._documents[entry] = str(missing)
        if isinstance(document := self._documents[entry], str):
            raise Missing(document)
        found: Found | None = getattr(document, fact)
        if not found and fact == "sender" and last_extension(entry) == "pdf":
            found = self._read(entry, sender_in_picture, self._scans.take)
        if not found:
            raise Missing(f"it states no clear {fact}")
        return found

    def _read_ahead(self, files: Collection[Entry]) -> None:
        """Read all the PDFs except scans, which wait their turn for the allowance."""

        def refuse() -> None:
            raise NoText(NO_TEXT)

        def read(entry: Entry) -> None:
            try:
                self._documents[entry] = self._read(entry, document_in, refuse)
            except Missing as missing:
                if not lacks_only_text(missing):
                    self._documents[entry] = str(missing)

        if pdfs := [entry for entry in files if last_extension(entry) == "pdf"]:
            in_pairs(pdfs, read, lambda done: self._workspace.progress("Reading", done, len(pdfs)))

    def _read(self, entry: Entry, reader: Callable[[BinaryIO, str, Allow], T], allow: Allow) -> T:
        def read(file: BinaryIO) -> T:
            if ext in PICTURES:
                self._scans.check_pictures()
            with failures_as_unreadable():
                return reader(file, ext, allow)

        ext = last_extension(entry)
        return read_entry(self._workspace, entry, read)
