"""The errors that users see. A message names the file, the place, the cause and the next step."""

from collections.abc import Iterator
from contextlib import contextmanager

from xliffeval.notices import Excerpt, Notice, about, as_notice


class XliffevalError(Exception):
    """Anything that a user can put right. The command line prints it without a traceback."""

    @property
    def notice(self) -> Notice:
        return as_notice(self.args[0])


class UsageError(XliffevalError):
    """An option or a setting is wrong."""


class InputError(XliffevalError):
    """A file cannot be read."""


class WrongKindError(InputError):
    """A sound file of another kind, such as a glossary. Inside a folder it is passed over."""


class OutputError(XliffevalError):
    """A file cannot be written."""


@contextmanager
def errors_about(file: object) -> Iterator[None]:
    """Put the file's name before the errors of code that only sees a stream."""
    try:
        yield
    except InputError as error:
        raise type(error)(about(file, error.notice)) from error
    except OSError as error:
        raise InputError(about(file, system_fault(error))) from error


def system_fault(error: OSError) -> Notice:
    return Notice("unreadable", "{cause}.", cause=error.strerror or Excerpt(error))
