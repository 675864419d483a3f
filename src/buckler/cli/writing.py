"""Pages, charts and other files that commands write."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from buckler.cli.output import console
from buckler.errors import BucklerError

if TYPE_CHECKING:
    from buckler.lab.charts import Chart


def check_page_name(path: Path | None, replace: bool) -> None:
    """Before the work, so that a slip such as `--report party.toml` costs neither the wait nor the file."""
    if not path:
        return
    from buckler.files import check_free, label_of

    if path.suffix.lower() not in (".html", ".htm"):
        raise BucklerError(f"{label_of(path)}: this is written as a web page, so its name should end in .html.")
    check_free(path, replace)


def write_file(path: Path, content: str | bytes, replace: bool) -> None:
    from buckler.files import label_of, write_output

    write_output(path, content, replace)
    console(stderr=True).print(f"Wrote {label_of(path)}", soft_wrap=True)


def write_charts(folder: Path, charts: "Sequence[Chart]", replace: bool) -> None:
    from buckler.files import label_of
    from buckler.lab.charts import save_all

    save_all(charts, folder, replace)
    console(stderr=True).print(f"Wrote {len(charts)} charts to {label_of(folder)}, as PNG and SVG", soft_wrap=True)
