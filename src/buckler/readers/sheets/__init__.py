"""Party and monster lists in spreadsheets, read and written."""

from buckler.readers.sheets.layout import read_sheets, share_listed

__all__ = ["read_sheets", "share_listed"]
