"""A file's text, as far as is needed to find a table in it."""

from dataclasses import replace

from gpcore.tables.layout.find import Layout, find_layout
from gpcore.tables.layout.lines import byte_length, first_lines
from gpcore.tables.layout.separator import choose_separator
from gpcore.tables.layout.wrapped import are_wrapped, unwrapped
from gpcore.tables.options import Options
from gpcore.tables.sources.files import require_text
from gpcore.tables.table import Assumption


class Document:
    """UTF-8 text, with its first lines split off and its separator chosen."""

    def __init__(self, text: bytes, options: Options) -> None:
        require_text(text)
        self._notes = []
        self._head = first_lines(memoryview(text), options.header_row or 0)
        if are_wrapped(self._head):
            text = unwrapped(text)
            self._head = first_lines(memoryview(text), options.header_row or 0)
            self._notes = [Assumption("The quotation marks round each whole line were removed.")]
        self._text = memoryview(text)
        self.lines = [line.rstrip("\r\n") for line in self._head]
        self.separator = choose_separator(self.lines, options.separator)

    def layout(self, header_row: int | None) -> Layout:
        layout = find_layout(self.lines, self.separator, header_row)
        return replace(layout, notes=self._notes + layout.notes)

    def between(self, first_line: int, last_line: int | None) -> memoryview:
        """The text of these lines, counted from 1. With no `last_line`, to the end."""
        end = byte_length(self._head[:last_line]) if last_line else None
        return self._text[byte_length(self._head[: first_line - 1]) : end]
