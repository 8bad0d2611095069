"""Edit rates, productivity gains and fair prices for post-editing, from CAT-tool files.

The functions mirror the commands. Each is imported when first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from xliffeval.errors import InputError, OutputError, UsageError, XliffevalError
from xliffeval.notices import Notice
from xliffeval.version import __version__
from xliffeval.workflows import FOLDERS, public_function

if TYPE_CHECKING:
    from xliffeval.report.save import save as save
    from xliffeval.result import Result as Result
    from xliffeval.workflows.analyze.api import analyze as analyze
    from xliffeval.workflows.check.api import check as check
    from xliffeval.workflows.compare.api import compare as compare
    from xliffeval.workflows.convert.api import convert as convert
    from xliffeval.workflows.formats.api import list_formats as list_formats
    from xliffeval.workflows.gate.api import gate as gate
    from xliffeval.workflows.match.api import match as match
    from xliffeval.workflows.merge.api import merge as merge
    from xliffeval.workflows.prepare.api import prepare as prepare
    from xliffeval.workflows.price.api import price as price
    from xliffeval.workflows.qe.api import qe_predict as qe_predict
    from xliffeval.workflows.qe.api import qe_train as qe_train
    from xliffeval.workflows.read.api import read as read
    from xliffeval.workflows.review.api import review_errors as review_errors
    from xliffeval.workflows.review.api import review_ratings as review_ratings
    from xliffeval.workflows.review.api import review_sheets as review_sheets
    from xliffeval.workflows.review.api import review_spans as review_spans
else:
    _MODULES = {"save": "xliffeval.report.save", "Result": "xliffeval.result"}

    def __getattr__(name: str) -> object:
        if name in _MODULES:
            return getattr(import_module(_MODULES[name]), name)
        if name in FOLDERS:
            return public_function(name)
        raise AttributeError(f"module 'xliffeval' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = ["InputError", "Notice", "OutputError", "Result", "UsageError", "XliffevalError"]
__all__ += ["__version__", "save", *FOLDERS]
