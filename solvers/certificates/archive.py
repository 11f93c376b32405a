"""A certificate's file: a zip, whose members are read as streams and never unpacked to disk."""

import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, Literal

from pydantic import StrictInt

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, quote
from seatwise.models.common.value import Value
from seatwise.models.formats.disk import FileName, unreadable
from seatwise.models.formats.saving import saving
from seatwise.solvers.certificates.results import Claim

FORMAT = 1
MANIFEST, SOLUTION, WITNESS = "manifest.json", "solution.json", "witness.json"
FORMULA, PROOF = "formula.cnf", "proof.drat"
PIECE = 1 << 20  # bytes

Refutation = Literal["proof", "witness"]

# What zipfile lets through from a damaged file.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)


class Manifest(Value):
    format: StrictInt
    problem: str  # its digest
    claim: Claim
    score: StrictInt | None = None
    refutation: Refutation | None = None
    encoding: StrictInt | None = None  # of the formula that a proof refutes


def as_json(data: object) -> list[bytes]:
    return [json.dumps(data, indent=1, ensure_ascii=False).encode() + b"\n"]


def whole_lines(stream: IO[bytes]) -> Iterator[bytes]:
    """Pieces of about `PIECE` bytes that end where lines do."""
    for piece in iter(partial(stream.read, PIECE), b""):
        rest = stream.readline(limits.FILE_BYTES)
        if len(rest) == limits.FILE_BYTES:
            raise InputError(f"a line is longer than the limit of {limits.FILE_BYTES >> 20} MB")
        yield piece + rest


def write(path: FileName, manifest: Manifest, members: Mapping[str, Iterable[bytes]]) -> None:
    contents = {MANIFEST: as_json(manifest.model_dump(exclude_none=True)), **members}
    with (
        saving(path, _is_certificate) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name, pieces in contents.items():
            with archive.open(name, "w") as member:
                member.writelines(pieces)


def _is_certificate(old: Path) -> bool:
    with old.open("rb") as file:
        Archive(file).manifest()
        return {*zipfile.ZipFile(file).namelist()} <= {MANIFEST, SOLUTION, WITNESS, FORMULA, PROOF}


class Archive:
    """Each fault in the file's content is an InputError."""

    def __init__(self, file: IO[bytes]) -> None:
        with _refusing_damage():
            self._zip = zipfile.ZipFile(file)
        if len(set(names := self._zip.namelist())) < len(names):
            raise InputError("two of its members have one name")

    def manifest(self) -> Manifest:
        data = self.json(MANIFEST)
        if isinstance(data, dict) and (version := data.get("format", FORMAT)) != FORMAT:
            raise InputError(f"this release reads format {FORMAT}, not {quote(version)}; upgrade Seatwise")
        with in_member(MANIFEST):
            return Manifest._parse(data)

    def json(self, name: str) -> Any:
        text = b"".join(self.pieces(name, limits.FILE_BYTES))
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            raise InputError(f"{name} is not valid JSON") from None

    def pieces(self, name: str, most: int = limits.PROOF_BYTES) -> Iterator[bytes]:
        if name not in self._zip.namelist():
            raise InputError(f"{name} is missing")
        member = self._zip.getinfo(name)
        if member.file_size > most:  # zipfile gives no more than this size, whatever the stream holds
            raise InputError(f"{name} unpacks to more than the limit of {most >> 20:,} MB")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others unpack without bound
            raise InputError(f"{name} is packed by a method other than deflate")
        with _refusing_damage(), self._zip.open(member) as stream:
            yield from whole_lines(stream)


def opened(path: FileName) -> IO[bytes]:
    try:
        return Path(path).open("rb")
    except OSError as error:
        raise unreadable(path, error) from None


@contextmanager
def in_member(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"it is damaged, or is not a certificate: the zip reader says {quote(str(error))}") from None
