"""Jupyter's stop button: every backend hears it, the kernel lives, and the next call works."""

import time

import pytest
from jupyter_client.manager import start_new_kernel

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
    assert client.execute_interactive(SET_UP)["content"]["status"] == "ok"
    yield manager, client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.parametrize("backend", ["backtracker", "cpsat", "python-constraint", "textbook", "anneal", "auto"])
def test_interrupt(kernel, backend):
    manager, client = kernel

    def run(code):
        assert client.execute_interactive(code, timeout=200)["content"]["status"] == "ok"

    run(f"sw.solve(crowd, backend={backend!r}, time_limit=0.3)")  # so that nothing is left to compile
    client.execute(f"result = None; result = sw.solve(crowd, backend={backend!r}, time_limit=600)", stop_on_error=False)
    time.sleep(1)
    manager.interrupt_kernel()
    client.get_shell_msg(timeout=30)
    run("assert result is None or result.stats.interrupted")
    run(f"assert sw.solve(sw.ferry(level=1), backend={backend!r}).status == 'solved'")
