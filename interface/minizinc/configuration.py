"""The files by which MiniZinc knows a solver: a configuration, and a library of what the solver takes whole."""

import json
import os
import re
import shutil
import sysconfig
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from seatwise.models.common.errors import InputError
from seatwise.models.formats.disk import write_atomically

PROGRAM = "fzn-seatwise"
# MiniZinc decomposes these builtins unless a file of this name declares them. The reader refuses the floats by name.
_BUILTINS = {
    "redefinitions.mzn": 'include "nosets.mzn";\ninclude "seatwise.mzn";\n',
    "redefinitions-2.0.mzn": (
        "predicate bool_clause_reif(array[int] of var bool: as, array[int] of var bool: bs, var bool: b);\n"
        "predicate array_int_maximum(var int: m, array[int] of var int: x);\n"
        "predicate array_int_minimum(var int: m, array[int] of var int: x);\n"
        "predicate array_float_maximum(var float: m, array[int] of var float: x);\n"
        "predicate array_float_minimum(var float: m, array[int] of var float: x);\n"
    ),
}


def user_folder() -> Path:
    """Where MiniZinc looks for this user's solvers."""
    return (Path(os.environ["APPDATA"], "MiniZinc") if os.name == "nt" else Path.home() / ".minizinc") / "solvers"


def library() -> dict[str, str]:
    """The text of each file. MiniZinc prefers a solver's file to its own of the same name, so each predicate that
    seatwise.mzn defines needs one, to hide the standard decomposition."""
    source = (files(__package__) / "seatwise.mzn").read_text(encoding="utf-8")
    replaced = re.findall(r"^predicate (fzn_\w+)", source, re.MULTILINE)
    return {"seatwise.mzn": source, **_BUILTINS, **{f"{name}.mzn": 'include "seatwise.mzn";\n' for name in replaced}}


def install(folder: Path) -> Path:
    """Write the configuration, which is returned, and the library beside it."""
    release = version("seatwise")
    configuration, mznlib = folder / "seatwise.msc", folder / f"seatwise-{release}"  # free of older releases' files
    settings = {
        "id": "org.seatwise.seatwise",
        "name": "Seatwise",
        "description": "Constraint solving over integers and Booleans, with every solution checked",
        "version": release,
        "mznlib": mznlib.name,
        "executable": _program(),
        "tags": ["cp", "int"],
        "stdFlags": ["-a", "-f", "-i", "-n", "-p", "-r", "-s", "-t"],
        "extraFlags": [["--backend", "The backend that searches, such as backtracker or cpsat", "string", "auto"]],
        "supportsFzn": True,
        "needsSolns2Out": True,
    }
    try:
        mznlib.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot be made ({error.strerror}); choose another folder", file=str(mznlib)) from None
    for name, text in library().items():
        write_atomically(mznlib / name, text.encode())
    write_atomically(configuration, (json.dumps(settings, indent=2) + "\n").encode())
    return configuration


def _program() -> str:
    """By its whole path, so that MiniZinc finds it while this Python's environment is not active."""
    found = shutil.which(PROGRAM, path=sysconfig.get_path("scripts")) or shutil.which(PROGRAM)
    if found is None:
        raise InputError(f"the program {PROGRAM} was not found; install Seatwise again, with pip")
    return str(Path(found).absolute())
