"""Real JupyterLab, started by `cflesson start` and driven in Chromium."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from cflesson.workspace.saved_answers import FOLDER_VARIABLE

PATIENCE = 90_000  # milliseconds


class Lab:
    """One page of JupyterLab, with one notebook open at a time."""

    def __init__(self, page, workspace):
        self.page, self.workspace = page, workspace
        self.notebook = page.locator(".jp-NotebookPanel:not(.lm-mod-hidden)")

    def open(self, path):
        self.close()
        self.command("docmanager:open", path=path)
        self._panel("await panel.context.ready; await panel.sessionContext.ready")

    def close(self):
        self.page.evaluate("""async () => {
            const open = [...jupyterapp.shell.widgets("main")].filter(each => each.context);
            open.forEach(each => each.dispose());
            await jupyterapp.serviceManager.sessions.shutdownAll();
        }""")

    def command(self, name, **arguments):
        script = "async ([name, given]) => { await jupyterapp.commands.execute(name, given) }"
        self.page.evaluate(script, [name, arguments])

    def run_all(self):
        self.command("notebook:run-all-cells")
        expect(self.notebook.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)

    def restart_kernel(self):
        self._panel("await panel.sessionContext.restartKernel()")

    def save(self):
        self._panel("await panel.context.save()")

    def start_again(self):
        command = [sys.executable, "-m", "cflesson", "start", self.workspace, "--no-launch"]
        subprocess.run(command, check=True, capture_output=True)

    def _panel(self, script):
        self.page.evaluate(
            f"async () => {{ const panel = jupyterapp.shell.currentWidget; {script} }}"
        )


@pytest.fixture(scope="session")
def chromium():
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    if not found:
        if os.environ.get("CI") == "true":
            pytest.fail("CI has to run the browser tests, and there is no chromium on PATH")
        pytest.skip("there is no chromium on PATH, so the course was not tried in a browser")
    return found


@pytest.fixture(scope="session")
def server(chromium, serving, tmp_path_factory):
    """The address of JupyterLab, and its workspace."""
    home = tmp_path_factory.mktemp("lab")
    # Cells out of sight are otherwise left undrawn.
    setting = home / "settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
    setting.parent.mkdir(parents=True)
    setting.write_text(json.dumps({"windowingMode": "none"}))
    environment = {
        FOLDER_VARIABLE: "",  # Answers go to the workspace, as a learner's do.
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "layouts"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "IPYTHONDIR": str(home / "ipython"),
    }
    workspace = home / "mes leçons"
    with serving(workspace, home, environment, "--LabApp.expose_app_in_browser=True") as server:
        yield f"{server['url']}?token={server['token']}", workspace


@pytest.fixture(scope="module")
def lab(chromium, server):
    address, workspace = server
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(PATIENCE)
        page.goto(address)
        expect(page.locator(".lm-TabBar-tab.jp-mod-current")).to_contain_text("00_start_here")
        page.wait_for_selector(".jp-Notebook-ExecutionIndicator[data-status=idle]:visible")
        yield Lab(page, workspace)
        browser.close()
