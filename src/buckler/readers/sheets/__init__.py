"""Party and monster lists in spreadsheets, read and written."""

from buckler.readers.sheets.layout import has_header, read_sheets

__all__ = ["has_header", "read_sheets"]
