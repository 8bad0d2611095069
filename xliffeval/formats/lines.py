"""Plain text: turning bytes into text, and files with one segment a line."""

from typing import BinaryIO

from xliffeval.errors import InputError

_UNICODE = ["utf_8", "utf_16", "utf_32"]
_WINDOWS = ["cp1252", "cp1250", "cp1251", "cp1253", "cp932", "gb18030", "cp949"]


def to_text(data: bytes, warnings: list[str] | None = None) -> str:
    """The text of a UTF-8, UTF-16 or Windows-encoded file, without its byte order mark."""
    from charset_normalizer import from_bytes

    # No threshold: tags and codes look like noise, and valid Unicode must win however it looks.
    matches = from_bytes(
        data, cp_isolation=_UNICODE + _WINDOWS, threshold=1e9, preemptive_behaviour=False
    )
    order = _UNICODE + _WINDOWS
    best = min(
        matches,
        key=lambda match: (
            match.encoding not in (*_UNICODE, "ascii") and 1 + round(match.chaos, 1),
            min(order.index(name) for name in match.could_be_from_charset if name in order),
        ),
        default=None,
    )
    if best is None or "\0" in str(best):
        raise InputError("this is not text in a known encoding. Save it as UTF-8.")
    if warnings is not None and best.encoding in _WINDOWS and not data.isascii():
        warnings.append(
            f"The text is not Unicode and was read as {best.encoding}. "
            "If letters look wrong, save the file as UTF-8."
        )
    return str(best).removeprefix("\ufeff")


def read_lines(stream: BinaryIO, warnings: list[str] | None = None) -> list[str]:
    """Only LF and CRLF end a line, so that U+2028 or a form feed cannot shift the alignment."""
    lines = to_text(stream.read(), warnings).replace("\r\n", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]
