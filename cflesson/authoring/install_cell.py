"""Every notebook's first code cell, which installs the package where it is missing, as on Colab."""

import re

from nbformat import NotebookNode, v4

from cflesson.course.catalogue import EDITION_FILE
from cflesson.display import render
from cflesson.errors import CommandError
from cflesson.files import write_atomically

ADDRESS_FILE = EDITION_FILE.with_name("install_from.txt")
# The address goes through IPython and then a shell, between double quotes.
_UNSAFE = re.compile(r"""[^ -~\w]|["`$!\\{}]|^-""")


def install_source(address: str) -> str:
    """The cell's code. With no `address`, it asks the learner to get one."""
    return render("notebook/install.txt", address=_checked(address)).strip()


def course_address() -> str:
    """Where pip gets this copy of the course, or "" if the instructor has not said."""
    return ADDRESS_FILE.read_text(encoding="utf-8").strip()


def set_course_address(address: str) -> None:
    write_atomically(ADDRESS_FILE, f"{_checked(address)}\n".encode())


def put_install_cell(lesson: NotebookNode) -> None:
    """Make the install cell the first code cell of `lesson`, in place of any earlier one."""
    source = install_source(course_address())
    code = [place for place, cell in enumerate(lesson.cells) if cell.cell_type == "code"]
    if code and lesson.cells[code[0]].source.startswith(source.partition("\n")[0]):
        lesson.cells[code[0]].source = source
    elif any("cflesson" in lesson.cells[place].source for place in code):
        lesson.cells.insert(code[0], v4.new_code_cell(source))


def _checked(address: str) -> str:
    if found := _UNSAFE.search(address := address.strip()):
        raise CommandError(
            f"The address to install from cannot have {found[0]!r} there. Give a URL or a path "
            "that pip accepts, such as git+https://example.edu/cflesson.git."
        )
    return address
