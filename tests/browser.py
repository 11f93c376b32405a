"""Fixtures for tests in a real Chromium, against a real JupyterLab. Import those that a test module needs:

    from browser import chromium, lab  # noqa: F401

Chromium is `$SEATWISE_CHROMIUM`, or else is found on PATH. Without it, the tests are skipped.
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pytest

PATIENCE = 180  # seconds; enough for a busy machine that must first compile the search
CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
LAB_FLAGS = [
    "--no-browser",
    "--allow-root",
    "--expose-app-in-browser",
    "--ServerApp.ip=127.0.0.1",
    "--ServerApp.port=0",
    "--ServerApp.terminals_enabled=False",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
LAB_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "extensionmanager-extension/plugin": {"enabled": False},
    "notebook-extension/tracker": {"windowingMode": "none"},  # so that every cell is in the page
}
# Looking for language servers takes seconds, and nothing here needs one.
LAB_CONFIG = {"ServerApp": {"jpserver_extensions": {"jupyter_lsp": False}}}


@pytest.fixture(scope="module")
def chromium():
    """A Playwright browser."""
    playwright = pytest.importorskip("playwright.sync_api")
    path = os.environ.get("SEATWISE_CHROMIUM") or next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if path is None:
        pytest.skip("no Chromium: put `chromium` on PATH, or set SEATWISE_CHROMIUM to its path")
    with playwright.sync_playwright() as driver:
        playwright.expect.set_options(timeout=1000 * PATIENCE)
        browser = driver.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def lab(chromium, tmp_path_factory):
    """A JupyterLab on loopback, with settings and a folder of its own."""
    pytest.importorskip("jupyterlab")
    home = tmp_path_factory.mktemp("lab")
    folder, token = home / "notebooks", secrets.token_hex(16)
    folder.mkdir()
    _write_json(home / "config" / "jupyter_server_config.json", LAB_CONFIG)
    for plugin, settings in LAB_SETTINGS.items():
        _write_json(home / f"config/lab/user-settings/@jupyterlab/{plugin}.jupyterlab-settings", settings)
    folders = {f"JUPYTER_{kind.upper()}_DIR": str(home / kind) for kind in ("config", "data", "runtime")}
    environment = os.environ | folders | {"JUPYTER_TOKEN": token, "IPYTHONDIR": str(home / "ipython")}
    command = [sys.executable, "-m", "jupyterlab", *LAB_FLAGS]
    with (home / "log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        context = chromium.new_context(viewport={"width": 1300, "height": 1500})
        context.set_default_timeout(1000 * PATIENCE)
        yield Lab(f"http://127.0.0.1:{_port_of(server, home)}", token, folder, context)
        context.close()
    finally:
        server.terminate()  # on which it ends its kernels
        try:
            server.wait(PATIENCE)
        finally:
            server.kill()


@dataclass
class Lab:
    url: str
    token: str
    folder: Path
    context: object

    def open(self, notebook):
        """Save an nbformat notebook, which is not trusted, and open it in a page of its own."""
        import nbformat

        name = f"notebook-{secrets.token_hex(4)}"
        notebook.metadata["kernelspec"] = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / f"{name}.ipynb")
        page = self.context.new_page()
        page.goto(f"{self.url}/lab/workspaces/{name}/tree/{name}.ipynb?token={self.token}")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        return page


def run_cell(page, index):
    """Run a cell of the open notebook, and return the locator of its output."""
    page.evaluate("index => { jupyterapp.shell.currentWidget.content.activeCellIndex = index }", index)
    command(page, "notebook:run-cell")
    return page.locator(".jp-Notebook .jp-Cell").nth(index).locator(".jp-OutputArea")


def command(page, name, **arguments):
    """Carry out one of JupyterLab's commands."""
    page.evaluate("async ([name, args]) => { await jupyterapp.commands.execute(name, args) }", [name, arguments])


def _write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value))


def _port_of(server, home):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        if "is running at" in (home / "log").read_text():
            with suppress(ValueError):  # the record may not be written yet
                (record,) = (home / "runtime").glob("jpserver-*.json")
                return json.loads(record.read_text())["port"]
        time.sleep(0.1)
    raise AssertionError(f"JupyterLab did not start:\n{(home / 'log').read_text()}")
