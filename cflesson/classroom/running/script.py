"""A notebook as one list of statements: which hold answers, and which are worth running."""

from collections.abc import Collection

from cflesson.classroom.running.notebook import Notebook
from cflesson.classroom.running.statements import Statement, statements


class Script:
    """`answers` are all the names that an exercise asks for, in any lesson."""

    def __init__(self, notebook: Notebook, answers: Collection[str]) -> None:
        self.notebook, self.answers = notebook, frozenset(answers)
        self.statements: list[Statement] = []
        self.binders: dict[str, list[Statement]] = {}
        self.attempted: set[str] = set()
        for cell, source in notebook.cells.items():
            for statement in statements(cell, source, self.answers):
                self._add(statement)

    @property
    def defined(self) -> set[str]:
        """The answers that the notebook has a place for, filled in or not."""
        return self.binders.keys() & self.answers

    def needed_by(self, name: str) -> set[str]:
        """`name`, and every name that it is made from, however indirectly."""
        found, waiting = {name}, [name]
        while waiting:
            for statement in self.binders.get(waiting.pop(), []):
                waiting += statement.reads - found
                found |= statement.reads
        return found

    def _add(self, statement: Statement) -> None:
        if statement.shows in self.answers:
            return  # Only trying an answer out. If it never ends, once is enough to find that.
        if statement.cell in self.notebook.taught and statement.binds & self.answers:
            return  # A lesson's demonstration is nobody's answer.
        if statement.blank and statement.binds & self.attempted:
            return  # A spare copy of the stub must not wipe out the answer above it.
        self.statements.append(statement)
        for name in statement.binds:
            self.binders.setdefault(name, []).append(statement)
        if not statement.blank:
            self.attempted |= (statement.binds | statement.touches) & self.answers
