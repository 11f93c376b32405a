"""NumPy arrays of expressions and constraints. This is the one module of the core that imports NumPy."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, listing, quote
from seatwise.models.common.fields import as_integer, as_text
from seatwise.models.core.constraints.base import Constraint
from seatwise.models.core.constraints.logic import all_of, any_of
from seatwise.models.core.expression import Expression, flattened, total
from seatwise.models.core.functions.aggregates import greatest, least
from seatwise.models.core.functions.choices import element, shape_of, where
from seatwise.models.core.operators import BINARY, UNARY, Operators, is_collection, no_truth_value
from seatwise.models.core.variable import Variable, as_domain

_SYMBOLS = {
    "add": "+", "subtract": "-", "multiply": "*", "divide": "/", "floor_divide": "//", "remainder": "%",
    "power": "**", "equal": "==", "not_equal": "!=", "less": "<", "less_equal": "<=", "greater": ">",
    "greater_equal": ">=", "bitwise_and": "&", "bitwise_or": "|", "bitwise_xor": "^", "logical_and": "&",
    "logical_or": "|", "logical_xor": "^",
}  # fmt: skip
_UFUNCS: dict[str, Callable[..., Any]] = {name: BINARY[symbol] for name, symbol in _SYMBOLS.items()} | {
    "positive": UNARY["+"],
    "negative": UNARY["-"],
    "absolute": UNARY["abs"],
    "invert": UNARY["~"],
    "logical_not": UNARY["~"],
    "square": lambda item: BINARY["**"](item, 2),
    "minimum": least,
    "maximum": greatest,
}
_REDUCTIONS: dict[str, Callable[[Any], Any]] = {
    "add": total,
    "multiply": lambda items: Expression.of(math.prod(items)),
    "minimum": least,
    "maximum": greatest,
    "logical_and": all_of,
    "logical_or": any_of,
    "bitwise_and": all_of,
    "bitwise_or": any_of,
}


class Array(np.ndarray[Any, np.dtype[np.object_]]):
    """Operators work item by item and give constraints, not truth values. An expression can be an index."""

    __array_priority__ = 1.0  # so that np.concatenate and its like give an Array

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        name, axis = ufunc.__name__, options.get("axis", 0)
        if any(isinstance(target, Array) for target in options.get("out", ())):
            raise InputError("`out` does not work on expressions; assign the result instead")
        if method == "reduce" and name in _REDUCTIONS:
            chosen = np.broadcast_to(options.get("where", True), self.shape).astype(bool)
            first = [options["initial"]] if "initial" in options else []
            reduced = _reduced(lambda items: _REDUCTIONS[name]([*first, *items]), _objects(self), chosen, axis)
            return _wrapped(reduced if options.get("keepdims") else reduced.squeeze(axis))
        if name == "matmul":
            try:
                return _wrapped(np.matmul(*map(_objects, inputs)))
            except ValueError as error:
                raise error if isinstance(error, InputError) else _mismatch(inputs) from None
        if name in _UFUNCS and options.get("where", True) is True:
            if method == "__call__":
                return broadcast(_UFUNCS[name], *inputs)
            pairwise: Any = np.frompyfunc(_UFUNCS[name], 2, 1)
            if method == "outer":
                return _wrapped(pairwise.outer(*map(_objects, inputs)))
            if method == "accumulate":
                return _wrapped(pairwise.accumulate(_objects(self), axis=axis))
        raise InputError(f"NumPy's {name} does not work on expressions; state it with cp.apply")

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        """Many of NumPy's functions give a plain array, which could not be compared."""
        if function is np.where and len(arguments) == 3 and _holds_expression(arguments[0]):
            return where(*arguments)
        result = super().__array_function__(function, types, arguments, options)
        return _wrapped(result) if isinstance(result, np.ndarray) and result.dtype == object else result

    def __radd__(self, other: Any) -> Any:
        """`constraints += x > 0` is left to the list, which takes the items."""
        return NotImplemented if _is_being_extended(other) else broadcast(BINARY["+"], other, self)

    def _anew(self, other: object) -> Any:
        """`a += b` makes a new array, as it does a new expression."""
        return NotImplemented

    __iadd__ = __isub__ = __imul__ = __ifloordiv__ = __imod__ = __ipow__ = __iand__ = __ior__ = __ixor__ = _anew

    def __getitem__(self, key: Any) -> Any:
        keys = key if isinstance(key, tuple) else (key,)
        chosen = [axis for axis, index in enumerate(keys) if _holds_expression(index)]
        if not chosen:
            return super().__getitem__(key)
        if keys[0] is Ellipsis:
            return self[(slice(None),) * (self.ndim + 1 - len(keys)) + keys[1:]]
        if any(isinstance(item, Constraint) for item in flattened(filter(is_collection, keys))):
            raise InputError("which items a condition picks is not known until it is solved; write cp.where(p, x, 0)")
        plain = tuple(k for axis, k in enumerate(keys) if axis not in chosen)
        if len(keys) > self.ndim or not all(isinstance(k, slice | int | np.integer) for k in plain):
            raise InputError(f"give this array at most {self.ndim} indices, each a number, a slice or an expression")
        # The axes that expressions choose from go first; numbers and slices then pick among the others.
        moved = np.moveaxis(_objects(self), chosen, range(len(chosen)))
        items = moved[(slice(None),) * len(chosen) + plain]
        kept = items.shape[len(chosen) :]
        picks = [broadcast(partial(element, items[(..., *at)]), *(keys[a] for a in chosen)) for at in np.ndindex(kept)]
        return _wrapped(_objects(picks).reshape(kept + np.shape(picks[0] if picks else 0))) if kept else picks[0]

    @property
    def flat(self) -> Any:
        return self.ravel()

    def implies(self, other: Any) -> Any:
        return broadcast(BINARY["implies"], self, other)

    def __bool__(self) -> bool:
        raise no_truth_value()

    def __repr__(self) -> str:
        return np.array2string(_objects(self), separator=", ")

    __str__ = __repr__


def array(name: str, shape: int | Iterable[int], domain: Iterable[int], helper: bool) -> Any:
    sizes = tuple(map(as_integer, flattened(shape)))
    if not sizes or min(sizes) < 0 or math.prod(size or 1 for size in sizes) > limits.VARIABLES:
        raise InputError(f"expected a shape of at most {limits.VARIABLES:,} items, such as (3, 4), not {quote(shape)}")
    name, values = as_text(name), as_domain(domain)
    names = (f"{name}[{','.join(map(str, at))}]" for at in np.ndindex(sizes))
    items = [Expression.of(Variable(name=own, domain=values, helper=bool(helper))) for own in names]
    return _row(items).reshape(sizes).view(Array)


def operate_on_each(symbol: str, left: Any, right: Any) -> Any:
    if symbol == "+" and _is_being_extended(left):
        raise InputError("+ would add this to each item of the list; to lengthen the list, write .append()")
    return broadcast(BINARY[symbol], left, right)


def _is_being_extended(left: object) -> bool:
    """Whether `left + ...` is surely meant to lengthen a list. As arithmetic, `[] + p` would lose `p` unseen."""
    return isinstance(left, list) and all(isinstance(item, Constraint) for item in flattened(left))


def broadcast(function: Callable[..., Any], *inputs: Any) -> Any:
    """A function of items, applied throughout arrays or nested lists by NumPy's rules."""
    try:
        arrays = np.broadcast_arrays(*(objects := [_objects(each) for each in inputs]))
    except InputError:
        raise
    except ValueError:
        raise _mismatch(objects) from None
    items = list(map(function, *(each.flat for each in arrays)))
    return _wrapped(_row(items).reshape(arrays[0].shape))


def _reduced(function: Callable[[Any], Any], items: Any, chosen: Any, axis: Any) -> Any:
    """A function of the chosen items along some axes, which are left with a size of 1."""
    axes = np.lib.array_utils.normalize_axis_tuple(range(items.ndim) if axis is None else axis, items.ndim)
    shape = tuple(1 if own in axes else size for own, size in enumerate(items.shape))
    lanes = (tuple(slice(None) if own in axes else i for own, i in enumerate(at)) for at in np.ndindex(shape))
    return _row([function(items[lane][chosen[lane]]) for lane in lanes]).reshape(shape)


def _holds_expression(items: Any) -> bool:
    return any(isinstance(item, Operators) for item in flattened(items))


def _mismatch(inputs: Iterable[Any]) -> InputError:
    shapes = listing(str(_objects(each).shape) for each in inputs)
    return InputError(f"the shapes {shapes} do not match; slice or reshape one, or add an axis with [:, None]")


def _row(items: Any) -> Any:
    return np.fromiter(items, object, len(items))


def _objects(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return np.asarray(value).astype(object, copy=False)
    shape, items = shape_of(value) if is_collection(value) else ((), [value])
    return _row(items).reshape(shape)


def _wrapped(items: Any) -> Any:
    if not isinstance(items, np.ndarray):
        return items
    return items.view(Array) if items.ndim else items.item()
