"""A Jupyter Server extension for the two files of a workspace that need one.

The start page opens on current progress, and a submission zip opens as a note on how to download
it. Neither file is changed, as JupyterLab would report a conflict in a tab that has it open, and
none of the learner's code is run. The course works without the extension.
"""

import asyncio
from pathlib import Path
from typing import Any

from jupyter_server.auth.decorator import authorized
from jupyter_server.serverapp import ServerApp
from jupyter_server.services.contents.handlers import ContentsHandler
from jupyter_server.utils import ensure_async, url_path_join
from tornado import web

from cflesson.execution import notebook_file
from cflesson.workspace import locate


class _StartPageHandler(ContentsHandler):
    _output: dict[str, Any] | None = None

    @web.authenticated
    @authorized
    async def get(self, path: str = "") -> None:
        if self.get_query_argument("content", "1") == "1":
            file = Path(getattr(self.contents_manager, "root_dir", ""), path.strip("/"))
            self._output = await asyncio.to_thread(_progress_output, file)
        await super().get(path)  # type: ignore[misc]

    def _finish_model(self, model: dict[str, Any], location: bool = True) -> None:
        if self._output and model["type"] == "notebook" and model["content"]:
            for cell in model["content"]["cells"]:
                if cell["cell_type"] == "code" and notebook_file.source(cell).endswith(
                    "cf.progress()"
                ):
                    cell["outputs"] = [self._output]
        super()._finish_model(model, location)  # type: ignore[no-untyped-call]


def _progress_output(start_page: Path) -> dict[str, Any] | None:
    workspace = locate.find(start_page.parent)
    if (
        workspace is None
        or not locate.holds_course(workspace)
        or not (workspace / locate.PRIVATE).is_dir()
    ):
        return None
    # Imported here, so that a server on which nobody opens the course does not load pandas.
    from cflesson.course.catalogue import installed_course
    from cflesson.workspace.progress import known_progress, progress_page

    view = progress_page(known_progress(installed_course(), workspace))
    data = {"text/html": view.html, "text/plain": view.text}
    return {"output_type": "display_data", "data": data, "metadata": {}}


class _SubmissionHandler(ContentsHandler):
    @web.authenticated
    @authorized
    async def get(self, path: str = "") -> None:
        if self.get_query_argument("format", "") != "text":
            await super().get(path)  # type: ignore[misc]
            return
        from cflesson.display import render

        model = await ensure_async(self.contents_manager.get(path, content=False))
        note = {"content": render("zip_opened.txt", name=model["name"]), "format": "text"}
        model |= note | {"mimetype": "text/plain", "writable": False}
        self._finish_model(model, False)  # type: ignore[no-untyped-call]

    @web.authenticated
    @authorized
    async def put(self, path: str = "") -> None:
        if (self.get_json_body() or {}).get("format") == "text":
            raise web.HTTPError(400, "This file is your packed work, and cannot be edited.")
        await super().put(path)  # type: ignore[misc]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    contents = url_path_join(server.base_url, "api/contents")
    handlers = [
        (rf"{contents}(?P<path>(?:/[^/]+)*/00_start_here\.ipynb)", _StartPageHandler),
        (rf"{contents}(?P<path>(?:/[^/]+)*/cflesson-submission\.zip)", _SubmissionHandler),
    ]
    server.web_app.add_handlers(".*$", handlers)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
