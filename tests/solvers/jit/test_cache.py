"""Compiled kernels are kept, and never outlive the code that they came from."""

import ast
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from seatwise.solvers.compiling import uses
from seatwise.solvers.jit import cache

KERNEL = """
from steps.part import half
from seatwise.solvers.jit.decorators import kernel

@kernel
def whole():
    return 2 * half()
"""
PART = "from seatwise.solvers.jit.decorators import step\n\n@step\ndef half():\n    return {}\n"
SOLVERS = Path(cache.__file__).parent.parent


@pytest.fixture
def run(tmp_path):
    (tmp_path / "main.py").write_text(KERNEL)
    (tmp_path / "steps").mkdir()

    def run(half, before=""):
        (tmp_path / "steps" / "part.py").write_text(PART.format(half))
        env = os.environ | {"NUMBA_CACHE_DIR": "cache", "PYTHONDONTWRITEBYTECODE": "1"}
        command = [sys.executable, "-c", f"{before}\nimport main\nprint(main.whole())"]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=120)
        return done.stdout.strip(), done.stderr

    return run


@pytest.mark.system
def test_compiles_once_and_again_after_damage_or_a_change_in_a_subfolder(run, tmp_path):
    answer, notice = run(1)
    assert answer == "2" and "compiling" in notice
    assert run(1) == ("2", "")
    [stored] = tmp_path.glob("cache/seatwise/*.kernel")
    stored.write_bytes(stored.read_bytes()[:-100])
    assert run(1) == ("2", notice)
    assert run(2) == ("4", notice)


@pytest.mark.system
def test_works_with_no_writable_folder(run, tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder should be")
    answer, notice = run(3, before="import tempfile; tempfile.tempdir = 'cache'")
    assert answer == "6" and "no cache folder is writable" in notice


@pytest.mark.skipif(os.name != "posix", reason="it sets permissions")
def test_the_last_resort_is_a_temporary_folder_that_nobody_else_can_write(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(cache, "NAMED", tmp_path / "file")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    _, folder = cache._folders.__wrapped__()
    assert folder.parent == tmp_path
    folder.chmod(0o777)
    assert cache._folders.__wrapped__() == ([tmp_path / "file" / "seatwise"], None)


def test_the_digest_covers_the_shared_steps(tmp_path, monkeypatch):
    shared, own = tmp_path / "shared", tmp_path / "own"
    (shared / "inner").mkdir(parents=True)
    monkeypatch.setattr(cache, "_SHARED", shared)
    before = cache.Family("own", own).stem
    (shared / "inner" / "step.py").write_text("changed = True")
    assert cache.Family("own", own).stem != before


def test_a_kernel_calls_no_step_that_its_digest_leaves_out():
    def imports(path):
        nodes = [node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.ImportFrom)]
        return {name for node in nodes for name in (node.module, *(f"{node.module}.{a.name}" for a in node.names))}

    paths = {
        ".".join(["seatwise.solvers", *p.relative_to(SOLVERS).with_suffix("").parts]): p for p in SOLVERS.rglob("*.py")
    }
    jitted = {name for name, path in paths.items() if "seatwise.solvers.jit.decorators" in imports(path)}
    assert len(jitted) > 10
    families = {use.family for use in uses()}
    for name in jitted:
        [package] = [f"seatwise.solvers.{p}." for p in (*families, "jit") if name.startswith(f"seatwise.solvers.{p}.")]
        strangers = {
            other for other in imports(paths[name]) & jitted if not other.startswith((package, "seatwise.solvers.jit."))
        }
        assert not strangers, name
