"""Takes out of a program what its variables can say by themselves: that two are equal, or that a domain is narrower."""

from seatwise.models.readers.flatzinc import builtins
from seatwise.models.readers.flatzinc.program import Call, Numbers, Program, Var


def fold(program: Program) -> None:
    """Afterwards `program.variables` holds one of each group of equal variables."""
    program.calls = [call for call in program.calls if not (call.is_required and _is_absorbed(call))]
    program.variables = [var for var in program.variables if var.equal is None]


def name_outputs(program: Program) -> set[Var]:
    """Give each item that is printed a variable of its own name. Returns those variables."""
    shown: set[Var] = set()
    for output in program.outputs:
        for name, item in zip(output.names, output.items, strict=True):
            if isinstance(item, int):
                program.variables.append(var := Var(name, output.line, item, item))
            elif (var := item.root) in shown:
                copy = Var(name, output.line, var.low, var.high, var.values)
                program.calls.append(Call(builtins.linear, (Numbers((1, -1)), (copy, var), "==", 0), output.line))
                program.variables.append(var := copy)
            var.name, var.helper = name, False
            shown.add(var)
    return shown


def _is_absorbed(call: Call) -> bool:
    """Narrow or merge variables as a required call says. Returns whether that leaves it nothing more to say."""
    if call.meaning is builtins.linear:
        match call.arguments:
            case (a, b), (Var() as x, Var() as y), "==", 0 if a == -b != 0:
                _merge(x.root, y.root)
                return True
            case (1, -1), (Var() as x, int(value)) | (int(value), Var() as x), "==", 0:
                x.root.narrow(value, value)
                return x.root.is_bounded
    elif call.meaning is builtins.member:
        item, values = call.arguments
        if isinstance(item, int):
            return item in values
        item.root.restrict(values)
        return bool(item.root.is_bounded)  # or else an end of the set is past the limit on numbers, and was not kept
    elif call.meaning is builtins.element and isinstance(index := call.arguments[0], Var):
        index.root.narrow(1, len(call.arguments[1]))
    return False


def _merge(one: Var, other: Var) -> None:
    if one is not other:
        kept, dropped = (other, one) if one.helper else (one, other)
        dropped.equal = kept
        kept.narrow(dropped.low, dropped.high)
        if dropped.values is not None:
            kept.restrict(dropped.values)
