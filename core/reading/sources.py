"""The files behind a log, and what is packed inside them."""

import gzip
import hashlib
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from io import BufferedIOBase
from os import PathLike
from pathlib import Path, PurePosixPath
from tempfile import NamedTemporaryFile
from typing import IO

from ..errors import InputError
from . import limits

_COMPANIONS = (".md", ".pdf", ".html", ".docx", ".png", ".jpg", ".ini", ".db", ".toml")
_DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, lzma.LZMAError, UnicodeDecodeError)


@dataclass(frozen=True)
class Source:
    path: Path
    name: str  # as the user knows it
    # For a database's rows: a line on how they were taken, then the lines of any query.
    origin: str = field(default="", repr=False)

    @classmethod
    def of(cls, file: "str | PathLike[str] | Source") -> "Source":
        return file if isinstance(file, Source) else cls(Path(file), Path(file).name)

    def head(self, size: int) -> bytes:
        with self.path.open("rb") as file:
            return file.read(size)

    def sha256(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()


def sources_of(
    files: str | PathLike[str] | Source | Sequence[str | PathLike[str] | Source],
) -> list[Source]:
    several = [files] if isinstance(files, str | PathLike | Source) else files
    return [Source.of(file) for file in several]


def check_file(source: Source) -> None:
    check_is_file(source)
    limits.check_size(source.path.stat().st_size)


def check_is_file(source: Source) -> None:
    if not source.path.is_file():
        if re.match(r"postgres(ql)?(\+\w+)?:|[\w+]{2,}:[/\\].*@|.*password=", str(source.path)):
            raise InputError(  # without the address, which may hold a password
                "The log is named by an address, not a file. To read from a database, name its "
                "connection (--database), and keep the address in CASETRAIL_DATABASE_<NAME>."
            )
        what = "is a folder, not a file" if source.path.is_dir() else "was not found"
        raise InputError(f"{source.path} {what}. Check the path.")


def unpacked(source: Source, scratch: Path) -> list[Source]:
    """The source itself, or the files in it, unpacked into `scratch`."""
    try:
        return list(_Unpacker(scratch, source.path.stat().st_size).files(source, depth=0))
    except EOFError as error:
        raise InputError("The archive is truncated. Copy or download it again.") from error
    except _DAMAGE as error:
        raise InputError("The archive is truncated or damaged. Copy or pack it again.") from error
    except NotImplementedError as error:
        raise InputError("The archive uses a rare packing method. Unpack it first.") from error


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return any(name in ("content.xml", "[Content_Types].xml") for name in archive.namelist())


class _Unpacker:
    """Keeps one count of unpacked bytes across archives within archives."""

    def __init__(self, scratch: Path, packed: int) -> None:
        self.scratch, self.packed = scratch, packed
        self.bytes = self.count = 0

    def files(self, source: Source, depth: int) -> Iterator[Source]:
        magic = source.head(4)
        if not magic.startswith((b"\x1f\x8b", b"PK\x03\x04", b"PK\x05\x06")):
            yield source
        elif depth > limits.MAX_ARCHIVE_DEPTH:
            raise InputError(
                f"The file is packed more than the limit of {limits.MAX_ARCHIVE_DEPTH} times over. "
                "Unpack it first."
            )
        elif magic.startswith(b"PK"):
            yield from self._zipped(source, depth)
        else:
            with gzip.open(source.path) as stream:
                inner = self._copied(stream, source.name.removesuffix(".gz"))
            yield from self.files(inner, depth + 1)

    def _zipped(self, source: Source, depth: int) -> Iterator[Source]:
        with zipfile.ZipFile(source.path) as archive:
            declared = sum(member.file_size for member in archive.infolist())
            limits.check_unpacked_size(self.bytes + declared, self.packed)
            if is_workbook(archive):
                yield source
                return
            members = sorted(filter(_is_data, archive.infolist()), key=lambda m: m.filename)
            if not members:
                raise InputError("The archive holds no log. Pack a CSV or XES file in it.")
            for member in members:
                if member.flag_bits & 1:
                    raise InputError("The archive needs a password. Unpack it first.")
                with archive.open(member) as stream:
                    inner = self._copied(stream, PurePosixPath(member.filename).name)
                yield from self.files(inner, depth + 1)

    def _copied(self, stream: IO[bytes] | BufferedIOBase, name: str) -> Source:
        self.count += 1
        if self.count > limits.MAX_ARCHIVE_FILES:
            raise InputError(
                f"The archive holds more than the limit of {limits.MAX_ARCHIVE_FILES:,} files. "
                "Join them into fewer."
            )
        with NamedTemporaryFile(dir=self.scratch, delete=False) as copy:
            while chunk := stream.read(1 << 22):
                self.bytes += len(chunk)
                limits.check_unpacked_size(self.bytes, self.packed)
                copy.write(chunk)
        return Source(Path(copy.name), name)


def _is_data(member: zipfile.ZipInfo) -> bool:
    path = PurePosixPath(member.filename.lower())
    return not (
        member.filename.endswith("/")
        or "__macosx" in path.parts
        or path.name.startswith((".", "readme", "license", "licence"))
        or path.suffix in _COMPANIONS
    )
