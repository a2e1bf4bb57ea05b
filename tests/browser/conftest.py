"""Real JupyterLab, started by `cflesson start` and driven in Chromium."""

import json
import os
import shutil
from contextlib import contextmanager
from pathlib import Path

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

    def wait_until_restored(self):
        self.page.wait_for_function("() => window.jupyterapp")
        self.page.evaluate("async () => { await jupyterapp.restored }")

    def expect_tab(self, name):
        expect(self.page.locator(".lm-TabBar-tab.jp-mod-current")).to_contain_text(name)
        self._panel("await panel.context.ready; await panel.sessionContext.ready")

    def cell(self, code):
        return self.notebook.locator(
            ".jp-CodeCell", has=self.page.locator(".cm-content", has_text=code)
        )

    def run(self, code, typed=None):
        """Do what the screen says: click the cell's code, and press Shift+Enter."""
        self.cell(code).locator(".cm-content").click()
        if typed:
            self.page.keyboard.press("ControlOrMeta+a")
            self.page.keyboard.insert_text(typed)
        self.page.keyboard.press("Shift+Enter")
        return self.cell(code)

    def assert_nothing_is_broken(self):
        errors = self.notebook.locator("[data-mime-type='application/vnd.jupyter.stderr']")
        expect(errors).to_have_count(0)
        expect(self.notebook.get_by_text("model not found").locator("visible=true")).to_have_count(
            0
        )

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


@pytest.fixture(scope="module")
def browser(chromium):
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium)
        yield launched
        launched.close()


@pytest.fixture(scope="module")
def visit(browser, serving, tmp_path_factory):
    """`with visit(folder) as lab` starts a server, opens it in a new page, and then stops both.

    `plain` runs `jupyter lab` itself, with none of the course's settings.
    """

    @contextmanager
    def visit(workspace, *, plain=False):
        home = tmp_path_factory.mktemp("lab")
        # Cells out of sight are otherwise left undrawn. A test says when a notebook is saved.
        settings = {
            "notebook-extension/tracker": {"windowingMode": "none"},
            "docmanager-extension/plugin": {"autosave": False},
            "apputils-extension/notification": {"fetchNews": "false"},
        }
        for name, values in settings.items():
            setting = home / f"settings/@jupyterlab/{name}.jupyterlab-settings"
            setting.parent.mkdir(parents=True)
            setting.write_text(json.dumps(values))
        environment = {
            FOLDER_VARIABLE: "",  # Answers go to the workspace, as a learner's do.
            "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
            "JUPYTERLAB_WORKSPACES_DIR": str(home / "layouts"),
            "JUPYTER_DATA_DIR": str(home / "data"),
            "IPYTHONDIR": str(home / "ipython"),
        }
        program = ["jupyterlab"] if plain else ["cflesson", "start"]
        expose = "--LabApp.expose_app_in_browser=True"
        with (
            serving(workspace, home, environment, expose, program=program) as server,
            browser.new_context(viewport={"width": 1280, "height": 800}) as context,
        ):
            page = context.new_page()
            page.set_default_timeout(PATIENCE)
            page.goto(f"{server['url']}?token={server['token']}")
            lab = Lab(page, Path(server["root_dir"]))
            lab.wait_until_restored()
            if not plain:
                lab.expect_tab("00_start_here")
                page.wait_for_selector(".jp-Notebook-ExecutionIndicator[data-status=idle]:visible")
            yield lab

    return visit


@pytest.fixture(scope="module")
def lab(visit, tmp_path_factory):
    with visit(tmp_path_factory.mktemp("home") / "mes leçons") as lab:
        yield lab
