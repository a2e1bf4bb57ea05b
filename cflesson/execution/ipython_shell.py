"""IPython's own shell, for the notebooks that use magics. It starts no program.

Importing this takes longer than running most notebooks, so a worker does it only on need.
"""

import builtins
import sys
from tempfile import mkdtemp
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from cflesson.execution.statements import MAGICS


def start_shell() -> InteractiveShell:
    """A shell on the variables of `__main__`. It skips shell commands, and magics not in MAGICS."""

    # A local class, so that an answer that reaches it is not taken to be calling the library.
    class Shell(InteractiveShell):
        def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
            if magic_name not in MAGICS:
                return None
            return super().run_line_magic(magic_name, line, _stack_depth + 1)

        def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
            if magic_name not in MAGICS:
                return None
            return super().run_cell_magic(magic_name, line, cell)  # type: ignore[no-untyped-call]

        def system(self, cmd: str) -> None:
            pass

        def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
            return SList()

        def init_virtualenv(self) -> None:
            pass

    module = sys.modules["__main__"]
    before = dict(vars(module))
    shell = Shell.instance(
        config=Config(HistoryManager={"enabled": False}),
        ipython_dir=mkdtemp(prefix=".ipython-"),
        user_module=module,
    )
    vars(module).update(before, exit=sys.exit, quit=sys.exit)
    vars(builtins).update(get_ipython=shell.get_ipython)
    return shell
