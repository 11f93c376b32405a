"""Compiled kernels are kept, and never outlive the code that they came from."""

import os
import subprocess
import sys

import pytest

KERNEL = """
from part import half
from seatwise.solvers.kernels.jit import kernel

@kernel
def whole():
    return 2 * half()

print(whole())
"""
PART = "from seatwise.solvers.kernels.jit import step\n\n@step\ndef half():\n    return {}\n"


@pytest.fixture
def run(tmp_path):
    (tmp_path / "main.py").write_text(KERNEL)

    def run(half, **settings):
        (tmp_path / "part.py").write_text(PART.format(half))
        env = os.environ | {"NUMBA_CACHE_DIR": "", "PYTHONDONTWRITEBYTECODE": "1"} | settings
        done = subprocess.run([sys.executable, "main.py"], cwd=tmp_path, env=env, capture_output=True, text=True)
        return done.stdout.strip(), done.stderr

    return run


def test_compiles_once_and_again_after_any_change_or_damage(run, tmp_path):
    answer, notice = run(1)
    assert answer == "2" and "compiling" in notice
    assert run(1) == ("2", "")
    assert run(2) == ("4", notice)
    [stored] = tmp_path.glob("__pycache__/*.kernel")
    stored.write_bytes(stored.read_bytes()[:-100])
    assert run(2) == ("4", notice)


def test_works_with_no_writable_folder(run, tmp_path):
    (tmp_path / "__pycache__").write_text("a file, where the folder should be")
    answer, notice = run(3, XDG_CACHE_HOME=str(tmp_path / "__pycache__"), HOME=str(tmp_path / "__pycache__"))
    assert answer == "6" and "no cache folder is writable" in notice
