"""The first line of a checkpoint: what is counted, and in which pieces."""

import json
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, cast

from seatwise.models.common.errors import InputError, quote
from seatwise.models.core import Model
from seatwise.models.formats.disk import FileName
from seatwise.models.problem.base import Problem
from seatwise.models.problem.digest import digest
from seatwise.models.storage.problems import parse
from seatwise.solvers.backends import options_of
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.backends.projection import Projecting
from seatwise.solvers.count.jobs import PROJECTED, job_from
from seatwise.solvers.counting.job import Job, Split, UnknownSplit
from seatwise.solvers.lowering.determinacy import with_two_completions
from seatwise.solvers.runtime.run import OutOfTime, Run
from seatwise.solvers.solve.api import solve_within

FORMAT = 3
# Pieces are positions in a Model, which format 3 holds. Formats 1 and 2 name the way from the problem to it instead,
# and this version of that way must stay able to make their Models.
LOWERING = 1
_SIGNATURE = re.compile(rb"seatwise checkpoint ([1-9]\d{0,8}) ")
_TYPES = (str, str, str, dict, str, int, int, int, dict)
_START_AFRESH = "name another file, or delete this one to start afresh"

Weight = int | Fraction


class Term(NamedTuple):
    """A Model to count, and what each of its solutions adds to the answer."""

    model: Model
    weight: Fraction
    up_to_symmetry: bool = False

    def stored(self) -> dict[str, Any]:
        weight = [f"{part:x}" for part in self.weight.as_integer_ratio()]  # JSON refuses thousands of digits
        return {"model": self.model.to_dict(), "weight": weight, "up_to_symmetry": self.up_to_symmetry}

    @classmethod
    def parse(cls, stored: dict[str, Any]) -> "Term":
        numerator, denominator = (int(part, 16) for part in stored["weight"])
        return cls(cast(Model, parse(stored["model"])), Fraction(numerator, denominator), stored["up_to_symmetry"])


@dataclass(frozen=True)
class Header:
    """Two are equal if their pieces are the same, whichever format says so."""

    problem: str
    model: str
    backend: str
    options: dict[str, Any]
    split: str
    pieces: int
    lowering: int = LOWERING
    format: int = field(default=FORMAT, compare=False)
    term: dict[str, Any] = field(default_factory=dict, compare=False)  # from format 3 on

    @classmethod
    def of(cls, problem: Problem, model: Model, backend: Backend, split: Split) -> "Header":
        return cls(digest(problem), digest(model), backend.name, stored_options(backend), *split)

    @classmethod
    def parse(cls, line: bytes, name: str) -> "Header":
        if not (signature := _SIGNATURE.match(line)):
            raise InputError("is not a checkpoint, or is damaged; name another file", file=name)
        if (version := int(signature[1])) > FORMAT:
            cause = f"this release reads checkpoints up to format {FORMAT}, not {version}; upgrade Seatwise"
            raise InputError(cause, file=name)
        try:
            fields = json.loads(line[signature.end() :].rpartition(b" ")[0])
            header = cls(**{"lowering": 1} | fields, format=version)
        except (ValueError, TypeError, RecursionError):
            raise damaged(name, 1) from None
        if line != header.line() or tuple(map(type, vars(header).values())) != _TYPES:
            raise damaged(name, 1)
        if not 1 <= header.lowering <= LOWERING:
            cause = f"this release knows lowerings up to version {LOWERING}, not {header.lowering}; upgrade Seatwise"
            raise InputError(cause, file=name)
        return header

    def line(self) -> bytes:
        absent = {1: ("format", "term", "lowering"), 2: ("format", "term")}.get(self.format, ("format", "lowering"))
        fields = {name: value for name, value in vars(self).items() if name not in absent}
        return sealed(f"seatwise checkpoint {self.format} {json.dumps(fields)}".encode())

    def refuse_unless(self, expected: "Header", path: FileName) -> None:
        if self.problem != expected.problem:
            raise InputError(f"is the checkpoint of another problem; {_START_AFRESH}", file=str(path))
        if self != expected:
            made = f"{quote(self.backend)} with the options {json.dumps(self.options)}"
            mend = "count as that run did, or name another file"
            raise InputError(f"was split in another way, by {made}; {mend}", file=str(path))

    def counted(self, term: Term, path: FileName) -> Term:
        """What the pieces are of: the given Model, or the file's own if this release lowers the problem otherwise."""
        if self.term.get("up_to_symmetry") != term.up_to_symmetry or digest(term.model) == self.model:
            return term
        try:
            return Term.parse(self.term)
        except (LookupError, TypeError, ValueError, ZeroDivisionError):
            raise damaged(str(path), 1) from None

    def job(self, problem: Problem, model: Model, backend: Backend, run: Run, path: FileName) -> Job:
        """The job whose pieces the file records. Refuses the file if it is of another count."""
        split = Split(self.split, self.pieces)
        self.refuse_unless(Header.of(problem, model, backend, split), path)
        if isinstance(backend, Projecting) and not self.split.startswith(PROJECTED):
            _refuse_repeats(model, run, path)
        try:
            return job_from(split, model, backend, run)
        except UnknownSplit:
            cause = f"this release cannot rebuild its split, {quote(self.split)}; upgrade Seatwise, {_START_AFRESH}"
            raise InputError(cause, file=str(path)) from None


def _refuse_repeats(model: Model, run: Run, path: FileName) -> None:
    """Pieces that were counted without projection are right only if the helpers never have a choice."""
    status = solve_within(run.part(), with_two_completions(model)).status
    if status == "unknown":
        raise OutOfTime
    if status != "impossible":
        cause = "counts a solution once for each choice that it leaves to the helpers"
        raise InputError(f"{cause}; {_START_AFRESH}", file=str(path))


def stored_options(backend: Backend) -> dict[str, Any]:
    """As JSON gives them back, less those that it cannot hold, such as a listener."""
    stored = {}
    for option, value in options_of(backend.inner if isinstance(backend, Projecting) else backend).items():
        with suppress(TypeError, ValueError):
            stored[option] = json.loads(json.dumps(value, allow_nan=False))
    return stored


def sealed(text: bytes, header_checksum: int = 0) -> bytes:
    """The checksum covers the header too, so that a line from another checkpoint does not pass."""
    return b"%s %08x\n" % (text, zlib.crc32(text, header_checksum))


def damaged(name: str, line: int) -> InputError:
    return InputError(f"this checkpoint is damaged; restore a copy, {_START_AFRESH}", file=name, line=line)
