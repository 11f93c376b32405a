"""Jupyter's stop button: every backend hears it, the kernel lives, and the next call works."""

import time

import pytest
from jupyter_client.manager import start_new_kernel

from seatwise.solvers.backends import BUILT_IN

pytestmark = pytest.mark.system

PATIENCE = 200  # seconds, which may include compiling
SET_UP = """
import seatwise as sw
crowd = sw.ferry().replace(
    layout={"grid": [6, 6]},
    guests=[{"name": i, "a": i % 5, "b": i * i % 7, "c": i // 4} for i in range(36)],
    rules=[sw.Share(weight=1), sw.Differ(via="knight", weight=1)],
)
"""


@pytest.fixture(scope="module")
def kernel():
    manager, client = start_new_kernel()
    assert client.execute_interactive(SET_UP, timeout=PATIENCE)["content"]["status"] == "ok"
    yield manager, client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.parametrize("backend", [*BUILT_IN, "auto"])
def test_interrupt(kernel, backend):
    manager, client = kernel

    def run(code, timeout=PATIENCE, **options):
        return client.execute_interactive(code, timeout=timeout, stop_on_error=False, **options)["content"]

    def press_once_begun(message):
        """An idle kernel ignores the button."""
        if message["content"].get("text", "").startswith("begun"):
            time.sleep(1)
            manager.interrupt_kernel()

    assert run(f"sw.solve(crowd, backend={backend!r}, time_limit=0.3);")["status"] == "ok"  # compiles
    search = f"print('begun', flush=True); result = sw.solve(crowd, backend={backend!r}, time_limit=600)"
    reply = run(f"{search}; assert result.stats.interrupted", timeout=30, output_hook=press_once_begun)
    assert reply.get("ename") in (None, "KeyboardInterrupt")
    assert run(f"assert sw.solve(sw.ferry(level=1), backend={backend!r}).status == 'solved'")["status"] == "ok"
