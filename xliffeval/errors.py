"""The errors that users see. A message names the file, the place, the cause and the next step."""

from collections.abc import Iterator
from contextlib import contextmanager


class XliffevalError(Exception):
    """Anything that a user can put right. The command line prints it without a traceback."""


class UsageError(XliffevalError):
    """An option or a setting is wrong."""


class InputError(XliffevalError):
    """A file cannot be read."""


class WrongKindError(InputError):
    """A sound file of another kind, such as a glossary. Inside a folder it is passed over."""


class OutputError(XliffevalError):
    """A file cannot be written."""


@contextmanager
def naming(file: object) -> Iterator[None]:
    """Put the file's name before the errors of code that only sees a stream."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{file}: {error}") from error
    except OSError as error:
        raise InputError(f"{file}: {error.strerror or error}.") from error
