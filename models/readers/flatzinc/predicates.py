"""Every predicate that a file may call: the types of its arguments, and which of a few meanings it comes to."""

from collections.abc import Callable
from typing import Any, NamedTuple

from seatwise.models.common.errors import InputError, counted, quote
from seatwise.models.core.constraints.logic import all_of
from seatwise.models.core.constraints.order import increasing
from seatwise.models.readers.flatzinc import builtins, global_constraints
from seatwise.models.readers.flatzinc.program import Call, Numbers, Var


class Predicate(NamedTuple):
    parameters: str  # a key of _KINDS for each
    meaning: Callable[..., Any]
    arrange: Callable[..., tuple[Any, ...]] | None = None  # its arguments as the meaning takes them
    paired: tuple[int, ...] = ()  # the arrays that must be equally long


def _are_items(value: object) -> bool:
    return type(value) is Numbers or (type(value) is tuple and set(map(type, value)) <= {int, Var})


_KINDS: dict[str, tuple[str, Callable[[object], bool]]] = {
    "int": ("a whole number", lambda value: type(value) is int),
    "var": ("a whole number, a Boolean or a variable", lambda value: type(value) in (int, Var)),
    "set": ("a set of whole numbers", lambda value: isinstance(value, range | frozenset)),
    "ints": ("an array of whole numbers", lambda value: type(value) is Numbers),
    "rows": ("an array of whole numbers", lambda value: type(value) is Numbers),  # which constraints share
    "vars": ("an array of whole numbers, Booleans or variables", _are_items),
}
_COMPARISONS = {"eq": "==", "ne": "!=", "le": "<=", "lt": "<", "ge": ">=", "gt": ">"}
_COUNT_COMPARISONS = {"eq": "==", "neq": "!=", "leq": "<=", "lt": "<", "geq": ">=", "gt": ">"}
_DIFFERENCE = Numbers((1, -1))


def _compared(comparison: str) -> Predicate:
    return Predicate("var var", builtins.linear, lambda a, b: (_DIFFERENCE, (a, b), comparison, 0))


def _summed(comparison: str) -> Predicate:
    def arrange(coefficients: Numbers, items: tuple[Any, ...], bound: int | Var) -> tuple[Any, ...]:
        if isinstance(bound, int):
            return coefficients, items, comparison, bound
        return Numbers((*coefficients, -1)), (*items, bound), comparison, 0

    return Predicate("ints vars var", builtins.linear, arrange, paired=(0, 1))


def _counted(comparison: str) -> Predicate:
    return Predicate("vars var var", global_constraints.occurrences, lambda x, y, n: (n, comparison, x, y))


def _lex(strict: bool) -> Predicate:
    return Predicate("vars vars", global_constraints.lex_less, lambda a, b: (a, b, strict))


# These may take their own truth as one more argument, with no `_reif` in the name.
_CONNECTIVES = {
    "array_bool_and": Predicate("vars", all_of),
    "array_bool_or": Predicate("vars", builtins.clause),
    "array_bool_xor": Predicate("vars", builtins.parity),
    "bool_and": Predicate("var var", all_of),
    "bool_or": Predicate("var var", builtins.clause, lambda a, b: ((a, b),)),
    "bool_xor": _compared("!="),
    "bool_not": Predicate("var", builtins.negation),
}
_ELEMENT = Predicate("var vars var", builtins.element)
PREDICATES = {
    **_CONNECTIVES,
    **{f"{kind}_{word}": _compared(sign) for kind in ("int", "bool") for word, sign in _COMPARISONS.items()},
    **{f"{kind}_lin_{word}": _summed(sign) for kind in ("int", "bool") for word, sign in _COMPARISONS.items()},
    **{f"array_{kind}_element": _ELEMENT for kind in ("int", "bool", "var_int", "var_bool")},
    **{f"array_var_{kind}_element_nonshifted": _ELEMENT for kind in ("int", "bool")},
    "bool2int": _compared("=="),
    "bool_clause": Predicate("vars vars", builtins.clause),
    "set_in": Predicate("var set", builtins.member),
    "int_plus": Predicate("var var var", builtins.linear, lambda *items: (Numbers((1, 1, -1)), items, "==", 0)),
    "int_abs": Predicate("var var", builtins.absolute),
    "int_times": Predicate("var var var", builtins.product),
    "int_div": Predicate("var var var", builtins.quotient),
    "int_mod": Predicate("var var var", builtins.remainder),
    "int_pow": Predicate("var var var", builtins.power),
    "int_pow_fixed": Predicate("var int var", builtins.power),
    "int_max": Predicate("var var var", builtins.maximum, lambda a, b, result: ((a, b), result)),
    "int_min": Predicate("var var var", builtins.minimum, lambda a, b, result: ((a, b), result)),
    "array_int_maximum": Predicate("var vars", builtins.maximum, lambda result, items: (items, result)),
    "array_int_minimum": Predicate("var vars", builtins.minimum, lambda result, items: (items, result)),
    # Those of interface/minizinc/seatwise.mzn
    "fzn_all_different_int": Predicate("vars", global_constraints.different),
    "fzn_alldifferent_except": Predicate("vars set", global_constraints.different),
    **{f"fzn_count_{word}": _counted(sign) for word, sign in _COUNT_COMPARISONS.items()},
    "fzn_among": Predicate("var vars set", global_constraints.among),
    "fzn_nvalue": Predicate("var vars", global_constraints.number_of_values),
    "fzn_global_cardinality_low_up": Predicate("vars ints ints ints", global_constraints.cardinality, paired=(1, 2, 3)),
    **{f"fzn_increasing_{kind}": Predicate("vars", increasing) for kind in ("int", "bool")},
    "fzn_strictly_increasing_int": Predicate("vars", increasing, lambda items: (items, True)),
    **{f"fzn_lex_less_{kind}": _lex(strict=True) for kind in ("int", "bool")},
    **{f"fzn_lex_lesseq_{kind}": _lex(strict=False) for kind in ("int", "bool")},
    "seatwise_table": Predicate("vars rows", global_constraints.rows),
    "seatwise_regular": Predicate("vars ints int set", global_constraints.automaton),
    "seatwise_circuit": Predicate("vars int", global_constraints.cycle),
    "seatwise_subcircuit": Predicate("vars int", global_constraints.partial_cycle),
    "seatwise_inverse": Predicate("vars int vars int", global_constraints.inverses),
    "fzn_disjunctive": Predicate("vars vars", global_constraints.disjunctive, paired=(0, 1)),
    "fzn_disjunctive_strict": Predicate("vars vars", global_constraints.strictly_disjunctive, paired=(0, 1)),
    "fzn_cumulative": Predicate("vars vars vars var", global_constraints.cumulative, paired=(0, 1, 2)),
}


def call_of(name: str, arguments: list[Any], line: int) -> tuple[Call, int]:
    """The call, and how many operands its arrays hold. Any predicate may end in `_reif` or `_imp`."""
    base, _, suffix = name.rpartition("_")
    if suffix not in ("reif", "imp"):
        base = name
    if (predicate := PREDICATES.get(base)) is None:
        raise _unknown(name)
    kinds = predicate.parameters.split()
    if is_reified := base != name or (base in _CONNECTIVES and len(arguments) > len(kinds)):
        kinds.append("var")
    if len(arguments) != len(kinds):
        raise InputError(f"{name} takes {counted(len(kinds), 'argument')}, not {len(arguments)}")
    operands = 0
    for number, (kind, argument) in enumerate(zip(kinds, arguments, strict=True), 1):
        wanted, fits = _KINDS[kind]
        if not fits(argument):
            raise InputError(f"argument {number} of {name} must be {wanted}")
        if kind in ("ints", "vars"):
            operands += len(argument)
    if predicate.paired and len({len(arguments[i]) for i in predicate.paired}) > 1:
        raise InputError(f"the arrays of {name} differ in length; give each the same number of items")
    truth = arguments.pop() if is_reified else 1
    arranged = predicate.arrange(*arguments) if predicate.arrange else tuple(arguments)
    return Call(predicate.meaning, arranged, line, truth, suffix == "imp"), operands


def _unknown(name: str) -> InputError:
    if "float" in name:
        return InputError(f"{quote(name)} is a constraint on floats, which Seatwise lacks; scale to whole numbers")
    what = "a constraint on set variables" if name.startswith("set_") or "_set_" in name else "an unknown constraint"
    return InputError(f"{quote(name)} is {what}; flatten the model with `minizinc -c --solver seatwise`")
