"""Plain text: turning bytes into text, and files with one segment a line."""

from typing import BinaryIO

import polars as pl

from xliffeval.errors import InputError
from xliffeval.notices import Notice

LINES = "text"
"""The name under which `convert` writes line-aligned text."""

LINE_BREAK = r"\r\n|[\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]"

_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
_CODE_PAGES = ["cp874", "cp932", "cp949", "big5", "gb18030", *map("cp{}".format, range(1250, 1259))]
# Texts from Word and from programs hold control characters, which chardet takes for binary data.
_CONTROLS = bytes([*range(1, 9), *range(14, 32)])
_SPACED = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))


def to_text(data: bytes, warnings: list[str] | None = None) -> str:
    """The text of a file in Unicode or a Windows code page, without its byte order mark."""
    import chardet

    name = chardet.detect(
        data.translate(_SPACED),
        max_bytes=len(data) + 1,
        include_encodings=_UNICODE + _CODE_PAGES,
        compat_names=False,
    )["encoding"]
    try:
        text = data.decode(name or "")
    except (LookupError, UnicodeError) as error:
        said = "it holds NUL bytes, is cut off, or is not text. Save it as UTF-8."
        raise InputError(Notice("not-text", said)) from error
    if "\0" in text:
        raise InputError(Notice("not-text", "it holds NUL bytes. Save it as UTF-8."))
    if name not in _UNICODE and warnings is not None:
        said = "The text is not Unicode and was read as {name}. If letters look wrong, save the "
        warnings.append(Notice("encoding", said + "file as UTF-8.", name=name))
    return text.removeprefix("\ufeff")


def read_lines(stream: BinaryIO, warnings: list[str] | None = None) -> list[str]:
    """Only LF and CRLF end a line, so that U+2028 or a form feed cannot shift the alignment."""
    lines = to_text(stream.read(), warnings).replace("\r\n", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]


def write_lines(texts: pl.Series, stream: BinaryIO) -> None:
    """One line for each text. Whatever any program takes for a line break becomes a space."""
    lines = texts.fill_null("").str.replace_all(LINE_BREAK, " ") + "\n"
    stream.write(lines.str.join().item().encode())
