"""Keeps compiled kernels on disk.

Numba's own cache watches only a kernel's own file, and numbers its entries in a way that two processes
compiling at once can mix up. Here a file is named after everything that its content depends on.
"""

import hashlib
import inspect
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, NullCache
from numba.core.serialize import dumps

from seatwise.models.common.errors import InputError
from seatwise.models.formats.disk import write_atomically


def cache_for(function: Callable[..., Any]) -> Any:
    try:
        found = FunctionCache(function)
    except RuntimeError:
        return _NoFolder()
    found._cache_file = _Files(Path(found.cache_path), function)
    return found


class _NoFolder(NullCache):  # type: ignore[misc]
    def load_overload(self, *_: object) -> None:
        _announce("in every process, as no cache folder is writable; NUMBA_CACHE_DIR can name one")


class _Files:
    def __init__(self, folder: Path, function: Callable[..., Any]) -> None:
        self.folder, self.source = folder, Path(inspect.getfile(function))
        self.stem = f"{self.source.stem}.{function.__name__}"

    def _path(self, key: object) -> Path:
        variant = _short(repr((key, sys.version, numba.__version__, numba.config.BOUNDSCHECK)).encode())
        return self.folder / f"{self.stem}.{_digest(self.source.parent)}.{variant}.kernel"

    def load(self, key: object) -> Any:
        with suppress(OSError):
            stored = self._path(key).read_bytes()
            if stored[:16] == _short(stored[16:]).encode():
                return pickle.loads(stored[16:])
        _announce("but only once")
        return None

    def save(self, key: object, compiled: Any) -> None:
        data = dumps(compiled)
        with suppress(OSError, InputError):  # a full disk costs the next run a compile, nothing more
            write_atomically(self._path(key), _short(data).encode() + data)
            for other in self.folder.glob(f"{self.stem}.*.kernel"):
                if _digest(self.source.parent) not in other.name:
                    other.unlink()


@cache
def _announce(when: str) -> None:
    print(f"seatwise: compiling the search, which takes some seconds {when}", file=sys.stderr)


@cache
def _digest(folder: Path) -> str:
    """Of the sources in a kernel's folder and its subfolders, and of those that all kernels share."""
    shared = sorted(Path(__file__).parent.glob("*.py"))
    return _short(b"".join(path.read_bytes() for path in shared + sorted(folder.rglob("*.py"))))


def _short(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
