"""Plain text: turning bytes into text, and files with one segment a line."""

from typing import BinaryIO

import polars as pl

from xliffeval.errors import InputError

LINES = "text"
"""The name under which `convert` writes line-aligned text."""

LINE_BREAK = r"\r\n|[\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]"

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1250", "cp1251", "cp1253", "cp932", "gb18030"]
"""Of two that fit equally well, the earlier wins."""


def to_text(data: bytes, warnings: list[str] | None = None) -> str:
    """The text of a UTF-8, UTF-16 or Windows-encoded file, without its byte order mark."""
    from charset_normalizer import from_bytes

    # No threshold: tags and codes look like noise, and valid Unicode must win however it looks.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1e9, preemptive_behaviour=False)
    readings = [
        (name.startswith(("cp", "gb")) and 1 + match.chaos, place, name, match)
        for match in matches
        for place, name in enumerate(_ENCODINGS)
        if name in match.could_be_from_charset
    ]
    if not readings or "\0" in str(min(readings)[-1]):
        raise InputError(
            "it holds NUL bytes, or is not text in a known encoding. Save it as UTF-8."
        )
    legacy, _, name, match = min(readings)
    if legacy and warnings is not None:
        warnings.append(
            f"The text is not Unicode and was read as {name}. "
            "If letters look wrong, save the file as UTF-8."
        )
    return str(match).removeprefix("\ufeff")


def read_lines(stream: BinaryIO, warnings: list[str] | None = None) -> list[str]:
    """Only LF and CRLF end a line, so that U+2028 or a form feed cannot shift the alignment."""
    lines = to_text(stream.read(), warnings).replace("\r\n", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]


def write_lines(texts: pl.Series, stream: BinaryIO) -> None:
    """One line for each text. Whatever any program takes for a line break becomes a space."""
    lines = texts.fill_null("").str.replace_all(LINE_BREAK, " ") + "\n"
    stream.write(lines.str.join().item().encode())
