"""Keeps compiled kernels on disk.

Numba's own cache watches only a kernel's own file, is tied to that file's path, and numbers its entries in a way
that two processes compiling at once can mix up. Here a file is named after everything that its content depends on,
so any installs with equal sources can share a folder.
"""

import hashlib
import inspect
import os
import pickle
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.serialize import dumps
from platformdirs import user_cache_path

from seatwise.models.common.errors import InputError
from seatwise.models.formats.disk import write_atomically

NAMED = Path(numba.config.CACHE_DIR).absolute() if numba.config.CACHE_DIR else None
_SHARED = Path(__file__).parent
_IN_TREE = _SHARED / "__pycache__"
_CHECKSUM = 16  # characters


def _candidates() -> Iterator[Path]:
    if NAMED:
        yield NAMED / "seatwise"
    else:
        yield _IN_TREE
        yield user_cache_path("seatwise", appauthor=False) / "kernels"
    with suppress(OSError):
        user = os.getuid() if hasattr(os, "getuid") else 0  # on Windows the temporary folder is the user's own
        last_resort = Path(tempfile.gettempdir(), f"seatwise-kernels-{user}")
        last_resort.mkdir(mode=0o700, exist_ok=True)
        found = last_resort.lstat()
        if os.name == "nt" or (found.st_uid == user and not found.st_mode & 0o077):  # what is there will be run
            yield last_resort


@cache
def _folders() -> tuple[list[Path], Path | None]:
    """Those to read, and the one to write. A read-only install may hold what was compiled when it was made."""
    readable = []
    for place in _candidates():
        readable.append(place)
        with suppress(OSError):
            place.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=place).close()
            return readable, place
    return readable, None


def folder() -> Path | None:
    """Where new kernels go: the first folder that can be written."""
    return _folders()[1]


def read(name: str) -> bytes | None:
    """The content of an undamaged file of that name."""
    for place in _folders()[0]:
        with suppress(OSError):
            stored = (place / name).read_bytes()
            if stored[:_CHECKSUM] == _short(stored[_CHECKSUM:]).encode():
                return stored[_CHECKSUM:]
    return None


def write(name: str, data: bytes = b"") -> None:
    with suppress(OSError, InputError):  # a full disk costs the next run a compile, nothing more
        if place := folder():
            write_atomically(place / name, _short(data).encode() + data)


class Family:
    """The kernels of one package and its subfolders. They may call steps of that package and of this one only."""

    def __init__(self, name: str, sources: Path) -> None:
        self.name = name
        self.is_built_in = sources == _package(name)  # so `solvers.compiling` knows how to compile it
        files = (path for root in (_SHARED, sources) for path in sorted(root.rglob("*.py")))
        self._digest = _short(b"".join(path.read_bytes() for path in files))

    @cached_property
    def stem(self) -> str:
        processor = cpu_target.target_context.codegen().magic_tuple()
        machine = sys.version, numba.__version__, numba.config.BOUNDSCHECK, processor
        return f"{self.name}-{self._digest}-{_short(repr(machine).encode())}"

    @property
    def is_complete(self) -> bool:
        """Whether every kernel of its backend has been compiled."""
        return read(f"{self.stem}.complete") is not None

    def mark_complete(self) -> None:
        write(f"{self.stem}.complete")

    def prune(self) -> None:
        """Delete the kernels of other sources, but only from our own folder: other installs may share the rest."""
        if folder() != _IN_TREE:
            return
        for path in _IN_TREE.glob(f"{self.name}-*"):
            if self._digest not in path.name:
                with suppress(OSError):
                    path.unlink()


@cache
def family(name: str) -> Family:
    return Family(name, _package(name))


def _package(name: str) -> Path:
    return _SHARED.parent.joinpath(*name.split("."))


def family_of(function: Callable[..., Any]) -> Family:
    """Its outermost package in solvers/ that is called `kernels`, or has a module with `kernel` in its name."""
    if function.__module__.startswith("seatwise.solvers."):
        packages = function.__module__.split(".")[2:-1]
        for depth, name in enumerate(packages, 1):
            if name == "kernels" or any(_SHARED.parent.joinpath(*packages[:depth]).glob("*kernel*.py")):
                return family(".".join(packages[:depth]))
    return Family(function.__module__, Path(inspect.getfile(function)).parent)


class KernelCache(NullCache):  # type: ignore[misc]
    """One kernel's variants, in the form in which Numba asks for them."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self.family = family_of(function)  # now, while the sources on disk are those that were imported

    def name_of(self, signature: Sequence[Any]) -> str:
        function = self._function
        constants = [cell.cell_contents for cell in function.__closure__ or ()]
        variant = repr((function.__module__, function.__qualname__, tuple(signature), constants))
        return f"{self.family.stem}.{function.__name__}.{_short(variant.encode())}.kernel"

    def load_overload(self, signature: Sequence[Any], context: Any) -> Any:
        context.refresh()
        stored = read(self.name_of(signature))
        return None if stored is None else CompileResult._rebuild(context, *pickle.loads(stored))

    def save_overload(self, signature: Sequence[Any], compiled: Any) -> None:
        write(self.name_of(signature), dumps(compiled._reduce()))
        self.family.prune()


def _short(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:_CHECKSUM]
