"""Opens a file, or the packages within packages that it is, and finds each member's format."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import BinaryIO, NamedTuple, cast

from xliffeval.errors import InputError, WrongKindError, errors_about
from xliffeval.formats.interface import HEAD_BYTES, Format, Probe
from xliffeval.formats.registry import identify, registry
from xliffeval.formats.unread import explain
from xliffeval.intake.side_files import Layout
from xliffeval.notices import Excerpt, Notice

PACKAGES = {
    ".mqxlz": "memoQ compressed bilingual file",
    ".mqout": "memoQ handoff package",
    ".mqback": "memoQ delivery package",
    ".sdlppx": "Trados project package",
    ".sdlrpx": "Trados return package",
    ".wsxz": "WorldServer package",
    ".zip": "ZIP archive",
}

MAX_NESTING = 5
MAX_MEMBERS = 100_000
MAX_UNPACKED = 8 * 2**30
MAX_EXPANSION = 300
"""Times the file's own size. Real XLIFF packs about 10 to 40 times; deflate can reach 1,000."""
ALWAYS_UNPACKED = 64 * 2**20

_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, UnicodeDecodeError)


class Member(NamedTuple):
    name: str
    format: Format
    stream: BinaryIO
    assignee: str | None = None
    reference: bool = False
    """It lies in a reference folder."""


@dataclass
class Unpacking:
    """One file's way through its packages. The limits hold for all levels together."""

    size: int
    warnings: list[Notice] = field(default_factory=list)
    failures: list[Notice] = field(default_factory=list)
    unpacked: int = 0
    count: int = 0

    def members(self, name: str, stream: BinaryIO, depth: int = 0) -> Iterator[Member]:
        """Each is valid until the next is asked for. A bad member is added to `failures`."""
        with reading(name):
            probe, archive = sniff(name, stream)
            entry = identify(probe, self.warnings)
            if archive is None or entry or "[Content_Types].xml" in probe.members:
                yield Member(name, entry or _refuse(probe), stream)
                return
            self._admit(archive, depth)
            infos = archive.infolist()
            names = list(map(member_name, infos))
            layout = Layout(names, lambda inner: open_member(archive, infos[names.index(inner)]))
        cat_package = probe.suffix in PACKAGES.keys() - {".zip"}
        references = set() if cat_package else set(layout.reference)
        for info, inner in zip(infos, names, strict=True):
            if inner.endswith("/") or not (inner in layout.kept or inner in references):
                continue
            project = layout.project(inner)
            assignee = project.assignee if project else None
            try:
                with reading(f"{name}/{inner}"):
                    content = open_member(archive, info)
                for member in self.members(f"{name}/{inner}", content, depth + 1):
                    if member.format.role in ("delivery", "log") or not (cat_package or project):
                        yield member._replace(
                            assignee=member.assignee or assignee,
                            reference=member.reference or inner in references,
                        )
            except WrongKindError:
                continue
            except _PastLimitError:
                raise
            except InputError as error:
                self.failures.append(error.notice)

    def _admit(self, archive: zipfile.ZipFile, depth: int) -> None:
        members = archive.infolist()
        self.count += len(members)
        self.unpacked += sum(info.file_size for info in members)
        allowed = min(max(self.size * MAX_EXPANSION, ALWAYS_UNPACKED), MAX_UNPACKED)
        if any(info.flag_bits & 1 for info in members):
            said = "it is password-protected. Unpack it first, and pass the folder."
            raise InputError(Notice("password", said))
        for past, what in (
            (depth >= MAX_NESTING, f"packages are nested over {MAX_NESTING} deep"),
            (self.count > MAX_MEMBERS, f"it holds over {MAX_MEMBERS:,} files"),
            (self.unpacked > allowed, f"it would unpack to {self.unpacked / 2**20:,.0f} MB"),
        ):
            if past:
                said = f"{what}, like a zip bomb. If you trust it, unpack it and pass the folder."
                raise _PastLimitError(Notice("too-large", said))


class _PastLimitError(InputError):
    """Ends the whole file, not just one member."""


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Names the file in any error, and explains the ones that come from a damaged archive."""
    with errors_about(name):
        try:
            yield
        except _DAMAGE as error:
            said = "it is cut short or damaged ({cause}). Ask for it again."
            raise InputError(Notice("damaged", said, cause=Excerpt(error))) from error


def sniff(name: str, stream: BinaryIO) -> tuple[Probe, zipfile.ZipFile | None]:
    """What formats may see of the file, and its archive if it is one. Rewinds the stream."""
    head = stream.read(HEAD_BYTES)
    try:
        archive = zipfile.ZipFile(stream) if head.startswith((b"PK\3\4", b"PK\5\6")) else None
    except NotImplementedError as error:
        raise zipfile.BadZipFile(error) from error
    stream.seek(0)

    def peek(member: str) -> bytes:
        try:
            return archive.open(member).read(HEAD_BYTES) if archive else b""
        except (KeyError, RuntimeError, ValueError, *_DAMAGE):
            return b""
        finally:
            stream.seek(0)

    members = archive.namelist() if archive else ()
    return Probe(head, PurePosixPath(name).suffix.lower(), members, peek), archive


def member_name(info: zipfile.ZipInfo) -> str:
    """As the `file` column has it. memoQ writes backslashes."""
    return info.filename.replace("\\", "/").removeprefix("./")


def open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> BinaryIO:
    try:
        content = archive.open(info)
    except (NotImplementedError, ValueError) as error:
        said = "it cannot be unpacked here ({cause}). Unpack it first."
        raise InputError(Notice("damaged", said, cause=Excerpt(error))) from error
    # An archive is read by jumping about, which is slow in a stream that is being inflated.
    nested = cast("zipfile.ZipExtFile", content).peek(2).startswith(b"PK")
    return io.BytesIO(content.read()) if nested else cast("BinaryIO", content)


def _refuse(probe: Probe) -> Format:
    """A file that no format claims is a failure if its name promises a delivery."""
    promised = {
        suffix
        for entry in registry().formats
        for suffix in entry.extensions
        if entry.role in ("delivery", "memory") and suffix not in (".xml", ".txt", ".ts")
    }
    kind = InputError if probe.suffix in promised | PACKAGES.keys() else WrongKindError
    raise kind(Notice("wrong-kind", explain(probe)))
