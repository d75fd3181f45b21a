"""A file's bytes and text, whether it is plain, compressed, a pipe or standard input."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import sys
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any

import networkx as nx
from scipy.io.matlab import MatReadError

from hypkeras.files.refusal import AmbiguousFileError

_BEGINNING = 1 << 14
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_DAMAGE = (
    *(ValueError, EOFError, SyntaxError, RecursionError, nx.NetworkXError, MatReadError),
    *(gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
)


class Source:
    """It can be opened any number of times. The path `-` stands for standard input.

    Attributes:
        name: That of the contents, without the suffix of any compression.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = "standard input" if str(path) == "-" else path.name
        self._packing = path.suffix.lower()
        self._held: bytes | None = None
        if str(path) == "-":
            self._held = sys.stdin.buffer.read()
        elif not path.is_file():  # a pipe gives its bytes only once
            self._held = path.read_bytes()
        if self._packing == ".zip":
            self.name, self._held = _only_member(self.open())
        elif self._packing in _OPENERS:
            self.name = path.stem

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    def open(self) -> IO[bytes]:
        opener = _OPENERS.get(self._packing)
        if self._held is None:
            return opener(self.path) if opener else self.path.open("rb")
        return opener(io.BytesIO(self._held)) if opener else io.BytesIO(self._held)

    @cached_property
    def beginning(self) -> bytes:
        with self.open() as file:
            return file.read(_BEGINNING).removeprefix(codecs.BOM_UTF8)

    @property
    def is_short(self) -> bool:
        """Whether the `beginning` is all of it."""
        return len(self.beginning) < _BEGINNING - len(codecs.BOM_UTF8)

    def first_lines(self) -> list[str]:
        """The whole ones in the `beginning`."""
        lines = self.beginning.decode(errors="replace").splitlines()
        return lines if self.is_short else lines[:-1] or lines

    def text(self) -> str:
        """With accents composed, so that a name is one name however its editor wrote it."""
        try:
            with io.TextIOWrapper(self.open(), encoding="utf-8") as file:
                # `cat` leaves the byte-order marks of later files within the text.
                return unicodedata.normalize("NFC", file.read().replace("\ufeff", ""))
        except UnicodeDecodeError as error:
            raise ValueError(f"It is not UTF-8 text ({error.reason}). Save it as UTF-8.") from None


@contextmanager
def reading(path: str | os.PathLike) -> Iterator[Source]:
    """Puts the file's name on whatever goes wrong with its contents."""
    try:
        yield Source(Path(path))
    except AmbiguousFileError as error:
        raise AmbiguousFileError(f"{path}: {error.question}", error.readings) from None
    except _DAMAGE as error:
        raise ValueError(f"{path}: {error}") from error


def _only_member(file: IO[bytes]) -> tuple[str, bytes]:
    with file, zipfile.ZipFile(file) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/")]
        names = [name for name in names if not Path(name).name.lower().startswith((".", "readme"))]
        if len(names) != 1:
            raise ValueError(f"It holds {len(names)} files, {names[:10]}. Unpack the one to read.")
        return Path(names[0]).name, archive.read(names[0])
