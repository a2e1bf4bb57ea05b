"""feedback.zip: everyone's feedback, named as Moodle's and Canvas's bulk uploads require.

Moodle splits a name at its underscores into a name, an id, a plugin's type and name, and the file
that the student gets. The id is the one in its own download: a participant's, or a group's.

Canvas takes the user's id and the file's id from the name, and ignores a file unless that user
handed in a file with that id. It then gives the feedback the name of the student's own file, so
the feedback must be a file of that type, or it would not open.
"""

import io
import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from cflesson.execution.notebook_file import to_bytes
from cflesson.grading.marked_class import Gradebook
from cflesson.grading.results import Result
from cflesson.grading.student_names import listed
from cflesson.grading.submissions.collect import Student

_PAGE = "feedback.html"


def feedback_zip(gradebook: Gradebook, pages: Mapping[Student, bytes]) -> bytes | None:
    """The `pages` that are final and have an address on the platform; None if there are none."""
    files = {
        name: _as_file_type(name, pages[result.student])
        for result in gradebook.results
        if not result.is_incomplete and (name := _file_name(result))
    }
    return _zipped(files) if files else None


def feedback_zip_remarks(gradebook: Gradebook) -> Iterator[str]:
    results = gradebook.results
    left_out = [gradebook.names[one.student] for one in results if not _file_name(one)]
    if 0 < len(left_out) < len(results):
        yield (
            f"feedback.zip cannot reach {listed(left_out)}. Send them their pages from feedback/."
        )


def _file_name(result: Result) -> str:
    student = result.student
    if student.platform == "Canvas":
        return result.canvas_file
    if student.platform != "Moodle" or not student.id:
        return ""
    name = re.sub(r"[\W_]+", " ", student.name).strip() or "Participant"
    return f"{name}_{student.id}_assignsubmission_file_{_PAGE}"


def _as_file_type(name: str, page: bytes) -> bytes:
    suffix = PurePosixPath(name).suffix
    if suffix == ".ipynb":
        return _notebook(page)
    return _zipped({_PAGE: page}) if suffix == ".zip" else page


def _notebook(page: bytes) -> bytes:
    """The page as a cell's output. Its head is left out, as its styles would apply to Jupyter."""
    body = page.decode().partition("<body>")[2].rpartition("</body>")[0]
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": body}}
    cell = {
        "cell_type": "code",
        "id": "feedback",
        "metadata": {"editable": False},
        "execution_count": None,
        "source": "# Your feedback is below. Do not run this cell: that would clear it.",
        "outputs": [output],
    }
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return to_bytes(
        {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": [cell]}
    )


def _zipped(files: Mapping[str, bytes]) -> bytes:
    """A zip with no dates, so that the same files give the same bytes."""
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return packed.getvalue()
