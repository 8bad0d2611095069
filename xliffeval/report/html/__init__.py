"""A result as one HTML file that needs nothing else."""

import re
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from typing import BinaryIO

from jinja2 import Environment, PackageLoader, StrictUndefined

from xliffeval.notices import counted
from xliffeval.report import colours
from xliffeval.report.cells import is_numeric, show_cell, show_signature
from xliffeval.report.html.browser import segment_browser
from xliffeval.report.html.charts import drawing
from xliffeval.report.html.tables import sections
from xliffeval.report.outline import outline
from xliffeval.report.plots import plots
from xliffeval.result import Result
from xliffeval.version import __version__

_SCRIPTS = ("changes", "segments", "rows", "selection", "browser", "report")
_CODE = re.compile(r"`([^`]+)`|(?<![\w-])(--[a-z][a-z-]*)")
_templates = Environment(
    loader=PackageLoader(__name__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals |= {"show_cell": show_cell, "is_numeric": is_numeric, "counted": counted}


def write(result: Result, stream: BinaryIO) -> None:
    palette = "".join(f".c{colour[1:]}{{color:{colour}}}" for colour in colours.ALL)
    style = _asset("report.css") + _asset("charts.css") + _asset("browser.css") + palette
    script = "".join(_asset(f"{name}.js") for name in _SCRIPTS)
    parts = outline(result)
    page = _templates.get_template("report.html").generate(
        result=result,
        drawings=[drawing(plot) for plot in plots(result)],
        outline=parts,
        pieces=_pieces,
        sections=sections(parts.tables, result.working),
        browser=segment_browser(result),
        signature=show_signature(result.signature),
        version=__version__,
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'",
    )
    stream.writelines(part.encode(errors="replace") for part in page)


def _pieces(text: str) -> list[str]:
    """Prose, and in every second place something to be typed."""
    return [part for part in _CODE.split(text) if part is not None]


def _asset(name: str) -> str:
    return (files(__name__) / "assets" / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
