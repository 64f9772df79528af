"""Drive a real JupyterLab in Chromium: on loopback, with a token, and with settings of its own."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from playwright.sync_api import Browser, Locator, Page, Route, sync_playwright

NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome"]
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
PATIENCE = 180  # seconds; a busy machine is slow, not wrong
NOTEBOOK = "window.jupyterapp?.shell.currentWidget"
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false"},
    "docmanager-extension/plugin": {"autosave": False},
}


@contextmanager
def chromium() -> Iterator[Browser]:
    """The Chromium that $CHROMIUM names, or else the one on PATH, without a window."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


@dataclass
class Tab:
    """A page that may load only what starts with `home`, and remembers what went wrong."""

    page: Page
    home: str
    outside_requests: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.page.set_default_timeout(PATIENCE * 1000)
        self.page.route(lambda url: not url.startswith(self.home), self._refuse)
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))

    def _refuse(self, route: Route) -> None:
        self.outside_requests.append(route.request.url)
        route.abort()


@dataclass
class Lab:
    """A running server, whose notebooks are in `folder`."""

    folder: Path
    url: str
    token: str

    def open(self, browser: Browser, name: str, width: int = 1280, height: int = 720) -> Tab:
        """Open a notebook in a new tab, with the file browser out of the way."""
        tab = Tab(browser.new_page(viewport={"width": width, "height": height}), self.url)
        workspace = secrets.token_hex(4)
        tab.page.goto(f"{self.url}lab/workspaces/{workspace}/tree/{name}?token={self.token}")
        tab.page.wait_for_function(f"{NOTEBOOK}?.context?.isReady")
        tab.page.evaluate("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")
        tab.page.locator("#jupyterlab-splash").wait_for(state="detached")
        return tab

    def run(self, browser: Browser, *cells: str, width: int = 1280, height: int = 720) -> Tab:
        """Open a new notebook of these code cells, one to a slide, and run it."""
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
        for cell in notebook.cells:
            cell.metadata.slideshow = {"slide_type": "slide"}
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        name = f"{secrets.token_hex(4)}.ipynb"
        nbformat.write(notebook, self.folder / name)
        tab = self.open(browser, name, width, height)
        run_all(tab.page)
        return tab


def drag(handle: Locator, right: float, down: float) -> None:
    """Drag something with the mouse, and wait until the player has its answer from Python."""
    handle.hover()
    box, mouse = handle.bounding_box(), handle.page.mouse
    mouse.down()
    mouse.move(box["x"] + box["width"] / 2 + right, box["y"] + box["height"] / 2 + down, steps=4)
    mouse.up()
    settle(handle.page)


def settle(page: Page) -> None:
    """Wait until no player is waiting for Python."""
    page.wait_for_function("!document.querySelector('.km-waiting')")


def command(page: Page, name: str, **arguments: object) -> None:
    """Carry out one of JupyterLab's commands, and wait for it."""
    script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
    page.evaluate(script, [name, arguments])


def run_all(page: Page) -> None:
    """Run every cell."""
    page.wait_for_function(f"{NOTEBOOK}.sessionContext.session?.kernel?.status === 'idle'")
    command(page, "notebook:run-all-cells")


def set_theme(page: Page, theme: str) -> None:
    """Switch to the "Dark" or the "Light" theme."""
    command(page, "apputils:change-theme", theme=f"JupyterLab {theme}")
    page.locator(f"body[data-jp-theme-name='JupyterLab {theme}']").wait_for(state="attached")
    page.locator("#jupyterlab-splash").wait_for(state="detached")


@contextmanager
def jupyterlab(folder: Path) -> Iterator[Lab]:
    """`kmeans-lessons start folder`, until the block ends, using none of the user's settings."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    lab = Lab(folder, f"http://127.0.0.1:{port}/", secrets.token_hex())
    options = [
        *("--no-browser", "--allow-root", "--expose-app-in-browser", "--ip=127.0.0.1"),
        *(f"--port={port}", "--port-retries=0", "--LabApp.extension_manager=readonly"),
    ]
    with tempfile.TemporaryDirectory() as home, Path(home, "log").open("w") as log:
        environment = os.environ | _private_folders(Path(home)) | {"JUPYTER_TOKEN": lab.token}
        launch = [Path(sysconfig.get_path("scripts"), "kmeans-lessons"), "start", folder, *options]
        with subprocess.Popen(launch, env=environment, stdout=log, stderr=log) as server:
            try:
                _wait_until_listening(server, port, Path(log.name))
                yield lab
            finally:
                server.terminate()


def _private_folders(home: Path) -> dict[str, str]:
    names = ["JUPYTER_CONFIG", "JUPYTER_DATA", "JUPYTERLAB_SETTINGS", "JUPYTERLAB_WORKSPACES"]
    for plugin, settings in SETTINGS.items():
        path = home / "JUPYTERLAB_SETTINGS" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings))
    return {f"{name}_DIR": str(home / name) for name in names}


def _wait_until_listening(server: subprocess.Popen, port: int, log: Path) -> None:
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.2)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")
