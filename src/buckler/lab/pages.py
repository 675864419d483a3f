"""Filling in the templates of reports and sheets."""

import base64
from functools import cache
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from buckler.systems import BASELINE

if TYPE_CHECKING:  # a sheet has no charts, and they take long to load
    from buckler.lab.charts import Chart


def data_address(chart: "Chart", form: str = "svg") -> str:
    kind = {"svg": "image/svg+xml", "png": "image/png"}[form]
    return f"data:{kind};base64,{base64.b64encode(chart.image(form)).decode()}"


@cache
def _templates() -> Environment:
    pages = Environment(
        loader=PackageLoader("buckler.lab"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.globals["baseline"] = BASELINE
    pages.filters["data_address"] = data_address
    return pages


def page(template: str, **values: Any) -> str:
    return _templates().get_template(f"{template}.html").render(values)
