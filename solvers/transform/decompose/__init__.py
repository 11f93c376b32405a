"""Rewrites a Model in the kinds of constraint that a backend takes."""

from collections.abc import Set

from seatwise.models.common.garbage import uncollected
from seatwise.models.core import PRIMITIVES, Model
from seatwise.solvers.runtime.run import Run

TABLE_ROWS = 4096


def is_native(model: Model, native: Set[type] | None) -> bool:
    """Whether `decompose` would leave the Model as it is."""
    if model.gain is not None and model.gain.expression is not None:
        return False
    return native is None or all(c.kind in PRIMITIVES or c.kind in native for c in model.constraints)


def decompose(model: Model, native: Set[type] | None, run: Run, table_rows: int = TABLE_ROWS) -> Model:
    """The Model with only primitive and `native` constraints, or any if that is None, and with a plain objective.

    Its variables come first, and they determine every helper that is added. So each solution is one of the
    Model's, with more values at its end. A part that has at most `table_rows` combinations of values is tabulated.
    """
    if is_native(model, native):
        return model
    if not all(x.domain for x in model.variables):
        return Model(variables=model.variables)
    return _flattened(model, native, run, table_rows)


@uncollected()  # to the very end, so that the flattener's notes are freed without being walked
def _flattened(model: Model, native: Set[type] | None, run: Run, table_rows: int) -> Model:
    from seatwise.solvers.transform.decompose.flattener import Flattener

    flattener = Flattener(model, None if native is None else PRIMITIVES | native, table_rows, run)
    for constraint in model.constraints:
        flattener.post(constraint)
    gain = None if model.gain is None else flattener.objective(model.gain)
    return Model.model_construct(
        variables=tuple(flattener.variables), constraints=tuple(flattener.constraints), maximize=gain
    )
