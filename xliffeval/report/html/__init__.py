"""A result as one HTML file that needs nothing else."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from typing import BinaryIO

from jinja2 import Environment, PackageLoader, StrictUndefined

from xliffeval.notices import counted
from xliffeval.report.cells import is_numeric, show, show_signature
from xliffeval.report.html.browser import segment_browser
from xliffeval.report.html.charts import drawing
from xliffeval.report.html.tables import sections
from xliffeval.report.plots import PALETTE, plots
from xliffeval.result import Result
from xliffeval.version import __version__

_templates = Environment(
    loader=PackageLoader(__name__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals |= {"show": show, "is_numeric": is_numeric, "counted": counted}


def write(result: Result, stream: BinaryIO) -> None:
    colours = "".join(f".c{place}{{color:{colour}}}" for place, colour in enumerate(PALETTE))
    style = _asset("report.css") + _asset("charts.css") + _asset("browser.css") + colours
    script = _asset("changes.js") + _asset("browser.js") + _asset("report.js")
    page = _templates.get_template("report.html").generate(
        result=result,
        drawings=[drawing(plot) for plot in plots(result)],
        sections=sections(result),
        browser=segment_browser(result),
        signature=show_signature(result.signature),
        version=__version__,
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'",
    )
    stream.writelines(part.encode(errors="replace") for part in page)


def _asset(name: str) -> str:
    return (files(__name__) / "assets" / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
