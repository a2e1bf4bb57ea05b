"""`.cflesson/checked.json`: the code of each answer as it was last checked, saved or not.

A kernel cannot save its notebook, and the start page runs in another kernel. So `cf.check` keeps
the code that it judged, and handing in adds to a copy of the notebook whatever the file lacks.
"""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from cflesson.display import render
from cflesson.execution import notebook_file
from cflesson.execution.notebook_file import Cell, Notebook
from cflesson.execution.statements import Statement, statements
from cflesson.workspace.versioned_json import RecordFile

VERSION = 1
_UPDATE = re.compile(r"\w+\s*[-+*/%&|^@<>]+=")  # As in `total += 1`, which needs the earlier value.


@dataclass(frozen=True)
class CheckedAnswer:
    """The statements that made the answer to the exercise `id`, and when it was checked.

    `scope` is the name of an assignment, or the course's edition for the course's own exercises.
    """

    scope: str | int
    id: str
    code: Sequence[str]
    is_correct: bool
    time: float

    def is_missing_from(self, saved: Collection[str], saved_at: float) -> bool:
        """Do the `saved` statements lack it? A wrong answer that was edited since is not missed."""
        is_wanted = self.is_correct or self.time > saved_at
        return is_wanted and any(statement not in saved for statement in self.code)


class CheckedAnswers:
    """The answers checked in `workspace`, or in this kernel if there is none."""

    def __init__(self, workspace: Path | None) -> None:
        self._file = RecordFile(workspace, "checked", VERSION)

    def save(self, answer: CheckedAnswer) -> bool:
        """Keep `answer`, unless it is wrong and would replace a right one. Say if it was kept.

        Run All on the next day checks what was saved, which may be older than the right answer.
        """
        earlier = (each for each in self.of(answer.scope) if each.id == answer.id)
        if not answer.is_correct and any(each.is_correct for each in earlier):
            return False
        self._file.update({f"{answer.scope!r} {answer.id}": asdict(answer)})
        return True

    def of(self, scope: str | int) -> list[CheckedAnswer]:
        found = []
        for entry in self._file.read().values():
            match entry:
                case {
                    "id": str(name),
                    "code": [*code],
                    "is_correct": bool(is_correct),
                    "time": float(time),
                } if entry.get("scope") == scope:
                    found.append(CheckedAnswer(scope, name, [*map(str, code)], is_correct, time))
        return found


def statements_in(cells: Iterable[str]) -> list[Statement]:
    return [one for cell in cells for one in statements(0, cell, frozenset())]


def saved_code(notebooks: Iterable[Notebook]) -> set[str]:
    """The text of every statement in `notebooks`."""
    return {one.text for notebook in notebooks for one in statements_in(notebook.cells.values())}


def code_behind(name: str, history: Iterable[str]) -> list[str]:
    """The statements that gave `name` its value, among the cells that a kernel has run, in order.

    >>> code_behind("f", ["n = 1", "def f(): return n", "other = 5", "n = 2", "f()"])
    ['def f(): return n', 'n = 2']
    """
    cells = (statements_in([cell]) for cell in history)
    ran = [one for cell in cells if not any(each.problem for each in cell) for one in cell]
    chosen: set[int] = set()
    waiting = [(name, len(ran))]
    while waiting:
        wanted, before = waiting.pop()
        for place in set(_setters(wanted, ran[:before])) - chosen:
            chosen.add(place)
            one = ran[place]
            # A function reads its variables when it is called, and any other statement at once.
            waiting += [(read, len(ran) if one.declares else place) for read in one.reads]
            if _UPDATE.match(one.text):
                waiting.append((wanted, place))
    return [ran[place].text for place in sorted(chosen)]


def _setters(name: str, ran: Sequence[Statement]) -> list[int]:
    """The places of the last statement that bound `name`, and of those that may have changed it."""
    last = max((place for place, one in enumerate(ran) if name in one.binds), default=-1)
    later = list(enumerate(ran))[last + 1 :]
    found = [place for place, one in later if _runs_other_code(one)]
    if last >= 0 and not ran[last].declares:
        found += [place for place, one in later if name in one.touches and one.has_effects]
    return found if last < 0 else [last, *found]


def _runs_other_code(statement: Statement) -> bool:
    """Is it `%run` or `import *`, which set names that their text does not show?"""
    return "*" in statement.binds or "run_line_magic('run'" in statement.text


def with_answers_added(content: bytes, answers: Sequence[CheckedAnswer]) -> bytes:
    """The notebook in `content`, with each answer and its check at the end."""
    if not answers:
        return content
    notebook = json.loads(content.decode(json.detect_encoding(content), errors="replace"))
    cells: list[Cell] = [{"cell_type": "markdown", "source": render("notebook/not_saved.md")}]
    for answer in answers:
        option = f", assignment={json.dumps(answer.scope)}" if isinstance(answer.scope, str) else ""
        check = f'import cflesson as cf\n\ncf.check("{answer.id}"{option})'
        cells += [
            {"cell_type": "code", "source": source, "outputs": [], "execution_count": None}
            for source in ("\n\n".join(answer.code), check)
        ]
    has_ids = any("id" in cell for cell in notebook["cells"])
    for cell in cells:
        key = {"id": f"not-saved-{len(notebook['cells'])}"} if has_ids else {}
        notebook["cells"].append(cell | key | {"metadata": {}})
    return notebook_file.to_bytes(notebook)
