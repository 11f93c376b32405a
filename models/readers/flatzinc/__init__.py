"""FlatZinc over integers and Booleans, as a Model. docs/minizinc.md says what is read."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from seatwise.models.common.errors import InputError, quote
from seatwise.models.common.garbage import uncollected
from seatwise.models.core import Model
from seatwise.models.formats.disk import FileName, in_file, read_bytes
from seatwise.models.formats.encodings import decode
from seatwise.models.readers.flatzinc import bounds, builtins, folding
from seatwise.models.readers.flatzinc.building import build
from seatwise.models.readers.flatzinc.program import Call, Numbers, Output, Program, Var
from seatwise.models.readers.flatzinc.syntax import parse


class Instance(NamedTuple):
    """What a FlatZinc solver needs. Only the variables that are printed, and the objective, are no helpers."""

    model: Model
    outputs: list[Output]
    assumed: list[str]  # variables that were given bounds; with any, the Model may lack solutions that the file has


def read_flatzinc(path: FileName) -> Model:
    """A Model with exactly the file's solutions. Its helpers are the variables that MiniZinc introduced."""
    with _program_in(path) as program:
        folding.name_outputs(program)
        if unbounded := _unbounded(program):
            cause = f"{quote(unbounded[0].name)} has no bounds, and none follow from the constraints"
            raise InputError(f"{cause}; declare it with a range, as in `var 0..1000`", line=unbounded[0].line)
        return build(program)


def read_instance(path: FileName, reach: int, to_beat: int | None = None) -> Instance:
    """A bound that does not follow from the constraints is assumed, `reach` away. With `to_beat`, solutions must score
    better than that, which may itself bound the variables."""
    with _program_in(path) as program:
        kept = folding.name_outputs(program)
        if isinstance(program.objective, Var):
            kept.add(program.objective.root)
        for var in program.variables:
            var.helper = var not in kept
        if to_beat is not None:
            comparison = "<" if program.goal == "minimize" else ">"
            program.calls.append(Call(builtins.linear, (Numbers((1,)), (program.objective,), comparison, to_beat), 0))
        assumed = [var.name for var in _unbounded(program)]
        if assumed:
            bounds.assume(program, reach)
        return Instance(build(program), program.outputs, assumed)


@contextmanager
def _program_in(path: FileName) -> Iterator[Program]:
    with uncollected(), in_file(path):
        program = parse(decode(read_bytes(path), path, None, "save the file with the encoding UTF-8"))
        folding.fold(program)
        yield program


def _unbounded(program: Program) -> list[Var]:
    """The variables that lack a bound, once all that can be are inferred."""
    bounds.infer(program)
    unbounded = [var for var in program.variables if not var.is_bounded]
    if not unbounded or all(var.low <= var.high for var in program.variables):
        return unbounded
    bounds.assume(program, 0)  # an empty domain shows that there is no solution, whatever the others' bounds
    return []
