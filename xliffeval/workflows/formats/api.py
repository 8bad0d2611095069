"""`xliffeval.list_formats`: what can be read and written."""

from xliffeval.columns import Column
from xliffeval.formats.lines import LINES
from xliffeval.formats.registry import registry
from xliffeval.intake.packages import PACKAGES
from xliffeval.notices import Notice
from xliffeval.options import command
from xliffeval.result import Result, tabulate
from xliffeval.workflows.formats.options import FormatsOptions

_ROLES = ("delivery", "review", "log", "memory", "table")
_FINDINGS = (
    "Files are recognised by their content; only plain-text tables go by their extension.",
    "Where a format holds no suggestions, pass the file as it was sent out with --before.",
)
_EXTENSIONS = Column("extensions", "Extensions", "label")
_COLUMNS = [
    Column("name", "Name", "label", help="What `convert --to` takes."),
    Column("title", "Format", "label"),
    _EXTENSIONS,
    Column("role", "Role", "label", detail=True),
    Column("reads", "Read", "label"),
    Column("writes", "Write", "label"),
    Column("times", "Times", "label", help="Whether it can hold editing times."),
    Column("suggestions", "Suggestions", "label", help="Whether it can hold the pre-edit text."),
]


@command(FormatsOptions)
def list_formats(options: FormatsOptions) -> Result:
    """The built-in formats, the installed plugins' and the packages."""
    formats = [
        {
            "name": entry.name,
            "title": entry.title,
            "extensions": " ".join(entry.extensions),
            "role": entry.role,
            "reads": True,
            "writes": entry.write is not None,
            "times": entry.times,
            "suggestions": entry.suggestions,
        }
        for entry in sorted(registry().formats, key=lambda e: (_ROLES.index(e.role), e.name))
    ]
    lines = {"name": LINES, "title": "Line-aligned text", "extensions": ".txt", "role": "table"}
    formats.append(lines | {"reads": True, "writes": True, "times": False, "suggestions": True})
    packages = [{"title": title, "extensions": suffix} for suffix, title in PACKAGES.items()]
    return Result(
        "Formats",
        [Notice("formats", said) for said in _FINDINGS],
        [
            tabulate("formats", "Files", _COLUMNS, formats),
            tabulate(
                "packages",
                "Packages",
                [Column("title", "Package", "label"), _EXTENSIONS],
                packages,
                "Packages are read, also inside each other, and not written.",
            ),
        ],
        warnings=list(registry().broken),
    )
