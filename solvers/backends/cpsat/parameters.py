"""CP-SAT's own parameters, as a user gives them."""

from typing import Any

from ortools.sat.python import cp_model

from seatwise.models.common.errors import InputError, quote, unknown

Parameters = dict[str, Any]

# With these CP-SAT would answer another question than the one asked, or take Ctrl-C from us.
_RESERVED = {
    "enumerate_all_solutions": "call `solutions` or `count`",
    "catch_sigint_signal": "Ctrl-C is heard anyway",
    "num_search_workers": "give num_workers",
}


def checked(options: Parameters) -> Parameters:
    """Each by name and by type. A member of an enumeration may be given by its name."""
    from ortools.sat.sat_parameters_pb2 import SatParameters

    fields, found = SatParameters.DESCRIPTOR.fields_by_name, {}
    for name, value in options.items():
        if name not in fields:
            raise unknown("cpsat parameter", name, fields)
        if name in _RESERVED:
            raise InputError(f"Seatwise sets this itself; {_RESERVED[name]}", (name,))
        try:
            message = SatParameters(**{name: value})
        except (TypeError, ValueError) as error:
            raise InputError(f"CP-SAT does not take {quote(value)} here: {error}", (name,)) from None
        found[name] = list(value) if isinstance(value, list | tuple) else getattr(message, name)
        if members := fields[name].enum_type:
            found[name] = getattr(cp_model.SatParameters, members.values_by_number[found[name]].name)
    return found
