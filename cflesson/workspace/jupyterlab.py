"""Open JupyterLab on a workspace, set up the same way whatever else is on the machine."""

import json
import os
import string
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from ipykernel.kernelspec import get_kernel_dict
from jupyterlab.labapp import LabApp

from cflesson.display import render
from cflesson.files import write_if_changed
from cflesson.workspace import server_extension
from cflesson.workspace.locate import PRIVATE, notebooks_in

# The options of JupyterLab that take no value.
FLAGS = frozenset(LabApp.flags)


def launch(workspace: Path, options: Sequence[str]) -> None:
    """Serve `workspace` until the server is stopped. `options` are JupyterLab's own."""
    home = workspace / PRIVATE / "jupyter"
    for name, content in _settings(workspace).items():
        write_if_changed(home / name, json.dumps(content, indent=1).encode())
    write_if_changed(home / "custom" / "custom.css", render("lab.css").encode())
    # These stand in front of the learner's own Jupyter set-up, in which the token may be off
    # and the "python3" kernel may belong to an environment without this package.
    os.environ["JUPYTER_CONFIG_DIR"] = str(home)
    _put_first("JUPYTER_PATH", str(home))
    # So that `!cflesson submit` works in a cell, though the environment was never activated.
    _put_first("PATH", sysconfig.get_path("scripts"))
    LabApp.launch_instance(list(options))  # type: ignore[no-untyped-call]


def _put_first(variable: str, folder: str) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [folder, os.environ.get(variable)]))


def _settings(workspace: Path) -> dict[str, object]:
    first = [path.name for path in notebooks_in(workspace / "notebooks")][:1]
    return {
        "kernels/python3/kernel.json": get_kernel_dict(),
        "jupyter_server_config.json": {
            "ServerApp": {
                "ip": "127.0.0.1",
                "root_dir": str(workspace),
                # An uploaded file is one message, and a larger message is dropped in silence.
                "tornado_settings": {"websocket_max_message_size": 2**28},
                "jpserver_extensions": {server_extension.__name__: True},
            },
            "LabApp": {
                "default_url": "/".join(["/lab/tree/notebooks", *first]),
                "custom_css": True,
            },
        },
        "labconfig/default_setting_overrides.json": {
            "@jupyterlab/shortcuts-extension:shortcuts": {"shortcuts": _keys_left_to_widgets()}
        },
        # The course needs no network, so JupyterLab should not offer to fetch its news.
        "labconfig/page_config.json": {
            "disabledExtensions": {"@jupyterlab/apputils-extension:announcements": True}
        },
    }


def _keys_left_to_widgets() -> list[dict[str, object]]:
    """JupyterLab takes arrows and letters for its cells, even from a menu that has the focus."""
    keys = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", *string.ascii_uppercase, "D D"]
    inside = ".jp-Notebook.jp-mod-commandMode .cf-frame .jupyter-widgets :focus"
    return [
        {"command": "", "keys": key.split(), "selector": inside, "preventDefault": False}
        for key in keys
    ]
