"""The plain files inside a file that may be compressed or an archive. Kinds are told by content, never by name."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from socialminer.errors import UserError
from socialminer.sources.files import limits

_ZIP, _GZIP, _ZSTANDARD, _OLD_OFFICE = b"PK\x03\x04", b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\xd0\xcf\x11\xe0"
_OFFICE_PARTS = {"[Content_Types].xml", "META-INF/manifest.xml"}
_KEPT_UNMEASURED = 32 * limits.MEGABYTE
# RuntimeError is how zipfile refuses a password or an unknown method.
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile)


@dataclass(frozen=True, slots=True)
class Member:
    name: str
    data: bytes
    is_workbook: bool = False


def members(path: Path, name: str) -> Iterator[Member]:
    try:
        if path.stat().st_size > limits.MAX_FILE_BYTES:
            raise UserError(f"{name} is larger than {limits.MAX_FILE_BYTES // limits.MEGABYTE:,} MB: split it.")
        data = path.read_bytes()
    except OSError as error:
        raise UserError(f"{name} cannot be read: {(error.strerror or 'no reason given').lower()}.") from None
    try:
        yield from _Unpacker(name).unpack(name, data, depth=0)
    except _DAMAGE:
        raise UserError(f"{name} cannot be unpacked: it is damaged, incomplete or protected by a password.") from None


class _Unpacker:
    """Counts bytes and files over all levels of one file."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.bytes = self.files = 0

    def unpack(self, name: str, data: bytes, depth: int) -> Iterator[Member]:
        if not data.startswith((_ZIP, _GZIP, _ZSTANDARD)):
            yield Member(name, data, is_workbook=data.startswith(_OLD_OFFICE))
        elif depth >= limits.MAX_NESTING:
            raise UserError(f"{self.name} holds archives nested more than {limits.MAX_NESTING} deep: unpack it first.")
        elif data.startswith(_ZIP):
            yield from self._unzip(name, data, depth)
        else:
            plain = self._read(gzip.open, data) if data.startswith(_GZIP) else self._read_zstandard(data)
            yield from self.unpack(name, plain, depth + 1)

    def _unzip(self, name: str, data: bytes, depth: int) -> Iterator[Member]:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = sorted(filter(_is_content, archive.infolist()), key=lambda entry: entry.filename)
            self._spend(sum(entry.file_size for entry in entries))  # zipfile never reads past a declared size.
            if _OFFICE_PARTS.intersection(archive.namelist()):
                yield Member(name, data, is_workbook=True)
                return
            self.files += len(entries)
            if self.files > limits.MAX_PACKED_FILES:
                raise UserError(f"{self.name} holds more than {limits.MAX_PACKED_FILES:,} files: split it.")
            for entry in entries:
                yield from self.unpack(f"{name}/{entry.filename}", archive.read(entry), depth + 1)

    def _read_zstandard(self, data: bytes) -> bytes:
        import zstandard

        decompressor = zstandard.ZstdDecompressor(max_window_size=2**31)  # The window of the Reddit dumps.
        try:
            return self._read(partial(decompressor.stream_reader, read_across_frames=True), data)
        except zstandard.ZstdError as error:
            raise ValueError from error

    def _read(self, unpacked: Callable[[IO[bytes]], IO[bytes] | gzip.GzipFile], data: bytes) -> bytes:
        """A stream does not declare its size, so a large one is measured before it is held in memory."""
        with unpacked(io.BytesIO(data)) as stream:
            opening = stream.read(_KEPT_UNMEASURED)
            self._spend(size := len(opening))
            while chunk := stream.read(limits.MEGABYTE):
                self._spend(len(chunk))
                size += len(chunk)
        if size == len(opening):
            return opening
        with unpacked(io.BytesIO(data)) as stream:
            return stream.read(size)

    def _spend(self, size: int) -> None:
        self.bytes += size
        if self.bytes > limits.MAX_UNPACKED_BYTES:
            megabytes = limits.MAX_UNPACKED_BYTES // limits.MEGABYTE
            raise UserError(f"{self.name} unpacks to more than {megabytes:,} MB: split it.")


def _is_content(entry: zipfile.ZipInfo) -> bool:
    parts = PurePosixPath(entry.filename).parts
    return not entry.is_dir() and not any(part.startswith((".", "__MACOSX", "~$")) for part in parts)
