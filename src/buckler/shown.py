"""What gives a result its tables and its picture in a notebook. The work is in `buckler.notebook`, loaded on use."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas


class Shown:
    __slots__ = ()

    def to_frame(self, table: str | None = None) -> "pandas.DataFrame":
        """One of its tables for pandas: by default the first. A wrong name lists them."""
        from buckler.notebook.frames import frame_of

        return frame_of(self, table)

    def _repr_html_(self) -> str:
        from buckler.notebook.html import html_of

        return html_of(self)


class Tabulated(Shown):
    """It prints as its tables, since its fields would run to megabytes. Its dataclass says `repr=False`."""

    def __repr__(self) -> str:
        from buckler.notebook.html import text_of

        return text_of(self)
