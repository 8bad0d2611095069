"""Writes a review table as a Word document, protected but for targets and comments."""

import re
from collections.abc import Iterator, Sequence
from itertools import count, groupby
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import polars as pl

from xliffeval.formats.review.markers import Marked, Marker
from xliffeval.formats.review.outgoing import (
    HEADERS,
    INSTRUCTIONS,
    RIGHT_TO_LEFT,
    Language,
    OutgoingRow,
    outgoing_rows,
)
from xliffeval.formats.review.word import NAMESPACE
from xliffeval.formats.xml.markup_writer import DECLARATION, escape
from xliffeval.languages import pair_label, primary

KEY_STYLE = "ReviewKey"

_WIDTHS = (1200, 5500, 5500, 2900)
"""In twentieths of a point. Together they fill A4 or Letter, sideways."""
_PAGE = (
    '<w:sectPr><w:pgSz w:w="16838" w:h="11906" w:orient="landscape"/><w:pgMar w:top="850" '
    'w:right="850" w:bottom="850" w:left="850" w:header="0" w:footer="0" w:gutter="0"/></w:sectPr>'
)
_SETTINGS = (
    '<w:trackRevisions/><w:documentProtection w:edit="readOnly" w:enforcement="1"/><w:compat>'
    '<w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" '
    'w:val="15"/></w:compat>'
)
_STYLES = (
    '<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Calibri" w:hAnsi="Calibri" '
    'w:cs="Arial"/><w:sz w:val="21"/><w:szCs w:val="21"/></w:rPr></w:rPrDefault><w:pPrDefault>'
    '<w:pPr><w:spacing w:before="40" w:after="40"/></w:pPr></w:pPrDefault></w:docDefaults>'
    '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/>'
    "</w:style>"
    '<w:style w:type="paragraph" w:styleId="Heading1"><w:name w:val="heading 1"/><w:pPr>'
    '<w:keepNext/><w:spacing w:before="240" w:after="120"/><w:outlineLvl w:val="0"/></w:pPr><w:rPr>'
    '<w:b/><w:noProof/><w:sz w:val="26"/></w:rPr></w:style>'
)
_LOOKS = {
    KEY_STYLE: '<w:noProof/><w:color w:val="F2F2F2"/><w:sz w:val="2"/>',
    "ReviewId": '<w:noProof/><w:color w:val="595959"/><w:sz w:val="16"/>',
    "ReviewMarker": '<w:noProof/><w:color w:val="B0207A"/>',
    "ReviewHeader": "<w:b/>",
}
_OPEN_XML = "http://schemas.openxmlformats.org/"
_PARTS = {"document": "document.main", "styles": "styles", "settings": "settings"}
_BREAKS = {"\n": "<w:br/>", "\t": "<w:tab/>"}
_LEFT_TO_RIGHT = re.compile(
    rf"([^\W\d_{RIGHT_TO_LEFT}](?:[^{RIGHT_TO_LEFT}]*[^\W_{RIGHT_TO_LEFT}])?)"
)
_RIGHT_TO_LEFT = re.compile(rf"([{RIGHT_TO_LEFT}]+(?:\W+[{RIGHT_TO_LEFT}]+)*)")


def write_document(table: pl.DataFrame, stream: BinaryIO) -> None:
    rows = list(outgoing_rows(table))
    languages = dict.fromkeys(language for row in rows for language in row.languages)
    styles = [_style("character", name, f"<w:rPr>{look}</w:rPr>") for name, look in _LOOKS.items()]
    parts = {
        "[Content_Types].xml": _content_types(),
        "_rels/.rels": _relationships({"officeDocument": "word/document.xml"}),
        "word/_rels/document.xml.rels": _relationships(
            {name: f"{name}.xml" for name in ("styles", "settings")}
        ),
        "word/document.xml": _root("document", f"<w:body>{''.join(_body(rows))}{_PAGE}</w:body>"),
        "word/styles.xml": _root(
            "styles", "".join([_STYLES, *styles, *map(_language_style, languages)])
        ),
        "word/settings.xml": _root("settings", _SETTINGS),
    }
    with ZipFile(stream, "w") as archive:
        for name, content in parts.items():
            archive.writestr(ZipInfo(name), DECLARATION + content, ZIP_DEFLATED)


def _body(rows: Sequence[OutgoingRow]) -> Iterator[str]:
    yield f"<w:p>{_run(INSTRUCTIONS)}</w:p>"
    ids = count(1)
    for (file, languages), alike in groupby(rows, lambda row: (row.file, row.languages)):
        title = f"{file} ({pair_label(*(language.code for language in languages))})"
        yield _paragraph(_run(title), "Heading1")
        yield _table_start()
        for row in alike:
            yield _row(row, {column: next(ids) for column in ([3] if row.is_locked else [2, 3])})
        yield "</w:tbl>"
    yield "<w:p/>"


def _table_start() -> str:
    sides = ("top", "left", "bottom", "right", "insideH", "insideV")
    borders = "".join(f'<w:{side} w:val="single" w:sz="4" w:color="BFBFBF"/>' for side in sides)
    margins = "".join(f'<w:{side} w:w="100" w:type="dxa"/>' for side in ("left", "right"))
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in _WIDTHS)
    header = "".join(
        _cell(column, _paragraph(_run(title, "ReviewHeader")), "D9E2F3")
        for column, title in enumerate(HEADERS)
    )
    return (
        f'<w:tbl><w:tblPr><w:tblW w:w="{sum(_WIDTHS)}" w:type="dxa"/><w:tblBorders>{borders}'
        f'</w:tblBorders><w:tblLayout w:type="fixed"/><w:tblCellMar>{margins}</w:tblCellMar>'
        f"</w:tblPr><w:tblGrid>{grid}</w:tblGrid><w:tr><w:trPr><w:tblHeader/></w:trPr>{header}</w:tr>"
    )


def _row(row: OutgoingRow, editable: dict[int, int]) -> str:
    """`editable` has the id of each column's exception from the protection."""
    starts = "".join(
        f'<w:permStart w:id="{id}" w:edGrp="everyone" w:colFirst="{column}" w:colLast="{column}"/>'
        for column, id in editable.items()
    )
    ends = "".join(f'<w:permEnd w:id="{id}"/>' for id in editable.values())
    label = starts + _run(row.id, "ReviewId") + _run(f" {row.key}", KEY_STYLE)
    cells = (
        _cell(0, _paragraph(label), "F2F2F2"),
        _cell(1, _text(row.source, row.languages[0]), "F2F2F2"),
        _cell(2, _text(row.target, row.languages[1]), "D9D9D9" if row.is_locked else ""),
        _cell(3, _paragraph(_directed(row.comment, False))),
    )
    return f"<w:tr>{''.join(cells)}</w:tr>{ends}"


def _cell(column: int, content: str, fill: str = "") -> str:
    shade = f'<w:shd w:val="clear" w:color="auto" w:fill="{fill}"/>' if fill else ""
    width = f'<w:tcW w:w="{_WIDTHS[column]}" w:type="dxa"/>'
    return f"<w:tc><w:tcPr>{width}{shade}</w:tcPr>{content}</w:tc>"


def _paragraph(runs: str, style: str = "") -> str:
    properties = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{properties}{runs}</w:p>"


def _text(text: Marked, language: Language) -> str:
    runs = (
        _run(run.spelled(language.is_right_to_left), "ReviewMarker", language.is_right_to_left)
        if isinstance(run, Marker)
        else _directed(run, language.is_right_to_left)
        for run in text
    )
    return _paragraph("".join(runs), _style_name(language))


def _directed(text: str, is_right_to_left: bool) -> str:
    """Word takes a direction from each run, so words in another script need their own."""
    parts = (_LEFT_TO_RIGHT if is_right_to_left else _RIGHT_TO_LEFT).split(text)
    return "".join(
        _run(part, "", is_right_to_left != bool(n % 2)) for n, part in enumerate(parts) if part
    )


def _run(text: str, style: str = "", is_right_to_left: bool = False) -> str:
    look = f'<w:rStyle w:val="{style}"/>' if style else ""
    if is_right_to_left:
        look += "<w:rtl/>"
    content = "".join(
        _BREAKS.get(part) or f'<w:t xml:space="preserve">{escape(part)}</w:t>'
        for part in re.split("([\n\t])", text)
        if part
    )
    return f"<w:r><w:rPr>{look}</w:rPr>{content}</w:r>" if look else f"<w:r>{content}</w:r>"


def _style_name(language: Language) -> str:
    return f"Text{language.code or ''}{'Rtl' if language.is_right_to_left else ''}"


def _language_style(language: Language) -> str:
    """What the reviewer types then has the direction and the spelling checker of its column."""
    content = "<w:pPr><w:bidi/></w:pPr>" if language.is_right_to_left else ""
    if code := language.code:
        # Word keeps a language apart for each kind of script.
        script = "w:eastAsia" if primary(code) in ("ja", "ko", "zh") else "w:bidi"
        content += f'<w:rPr><w:lang w:val="{code}" {script}="{code}"/></w:rPr>'
    return _style("paragraph", _style_name(language), f'<w:basedOn w:val="Normal"/>{content}')


def _style(kind: str, name: str, content: str) -> str:
    return (
        f'<w:style w:type="{kind}" w:customStyle="1" w:styleId="{name}"><w:name w:val="{name}"/>'
        f"{content}</w:style>"
    )


def _root(name: str, content: str) -> str:
    return f'<w:{name} xmlns:w="{NAMESPACE}">{content}</w:{name}>'


def _relationships(targets: dict[str, str]) -> str:
    kinds = f"{_OPEN_XML}officeDocument/2006/relationships/"
    each = "".join(
        f'<Relationship Id="rId{number}" Type="{kinds}{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets.items(), 1)
    )
    return f'<Relationships xmlns="{_OPEN_XML}package/2006/relationships">{each}</Relationships>'


def _content_types() -> str:
    kinds = "application/vnd.openxmlformats-"
    each = "".join(
        f'<Override PartName="/word/{name}.xml" '
        f'ContentType="{kinds}officedocument.wordprocessingml.{kind}+xml"/>'
        for name, kind in _PARTS.items()
    )
    return (
        f'<Types xmlns="{_OPEN_XML}package/2006/content-types"><Default Extension="rels" '
        f'ContentType="{kinds}package.relationships+xml"/>{each}</Types>'
    )
