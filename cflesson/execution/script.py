"""A notebook as one list of statements: which hold answers, and which are worth running."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from cflesson.checking.find_the_bug import BugExercise
from cflesson.execution.notebook_file import Notebook
from cflesson.execution.statements import Statement, statements

_EARLIER_OUTPUT = re.compile(r"_{1,3}|_\d+|_oh|Out")


class Script:
    """A notebook's statements, indexed by the names that they bind.

    `answers` are all the names that an exercise asks for, in any lesson.
    `outputs` numbers the statements whose values Jupyter keeps as `_` and `Out[n]`, if the
    notebook reads any of those. `broken` has the cells that are not valid Python.
    """

    def __init__(self, notebook: Notebook, exercises: Mapping[str, object]) -> None:
        self.notebook, self.answers = notebook, frozenset(exercises)
        self._given_code = {e.stub(0) for e in exercises.values() if isinstance(e, BugExercise)}
        self.statements: list[Statement] = []
        self.binders: dict[str, list[Statement]] = {}
        self.attempted: set[str] = set()
        self.outputs: dict[Statement, int] = {}
        sources = {cell: source for cell, source in notebook.cells.items() if source.strip()}
        cells = {cell: statements(cell, source, self.answers) for cell, source in sources.items()}
        every = [statement for cell in cells.values() for statement in cell]
        self.broken = {statement.cell for statement in every if statement.problem}
        if any(_EARLIER_OUTPUT.fullmatch(name) for one in every for name in one.reads):
            self.outputs = {
                cells[cell][-1]: count
                for count, (cell, source) in enumerate(sources.items(), 1)
                if cells[cell] and not re.search(r";[ \t]*(#.*)?\Z", source.rstrip())
            }
        for cell in cells.values():
            for statement in cell if self.outputs else self._without_last_examples(cell):
                self._add(statement)

    @property
    def defined(self) -> set[str]:
        """The answers that the notebook has a place for, filled in or not."""
        return (self.binders.keys() | self.checked) & self.answers

    @cached_property
    def checked(self) -> set[str]:
        """The exercises that it names to `cf.check`, outside a lesson's own cells."""
        own = (one for one in self.statements if one.cell not in self.notebook.taught)
        return {name for statement in own for name in statement.checks}

    @cached_property
    def binds_any(self) -> bool:
        """Does it set names that only running it would show, as `%run` and `import *` do?"""
        return any(one.binds_any for one in self.statements if one.cell not in self.notebook.taught)

    def may_bind(self, name: str) -> bool:
        return name in self.binders or self.binds_any

    def may_answer(self, name: str) -> bool:
        return name in self.attempted or self.binds_any

    @cached_property
    def unchecked(self) -> dict[Statement, list[str]]:
        """Answers with no `cf.check` below them, under the last statement of their cell."""
        last_of_cell = {statement.cell: statement for statement in self.statements}
        waiting: dict[str, int] = {}
        for statement in self.statements:
            if statement.declares:
                defined = (statement.binds - statement.imported) & self.answers
                waiting |= dict.fromkeys(defined, statement.cell)
            for name in statement.checks:
                waiting.pop(name, None)
        found: dict[Statement, list[str]] = {}
        for name, cell in waiting.items():
            found.setdefault(last_of_cell[cell], []).append(name)
        return found

    def needed_by(self, name: str) -> set[str]:
        """`name`, and every name that it is made from, however indirectly."""
        found, waiting = {name}, [name]
        while waiting:
            for statement in self.binders.get(waiting.pop(), []):
                waiting += statement.reads - found
                found |= statement.reads
        return found

    def may_change(self, name: str, between: Sequence[Statement]) -> bool:
        """Could running the statements `between` change what the answer `name` does?"""
        needed = self.needed_by(name)
        return any(one.has_effects or one.binds & needed or one in self.outputs for one in between)

    def _without_last_examples(self, cell: Sequence[Statement]) -> list[Statement]:
        """`cell` less its last lines that only display an answer's result, and may never end."""
        end = len(cell)
        while end and (cell[end - 1].shows in self.answers or cell[end - 1].checks):
            end -= 1
        return [*cell[:end], *(one for one in cell[end:] if one.shows not in self.answers)]

    def _add(self, statement: Statement) -> None:
        if statement.cell in self.notebook.taught and statement.binds & self.answers:
            return  # A lesson's demonstration is nobody's answer.
        is_blank = statement.blank or statement.text.strip() in self._given_code
        if is_blank and statement.binds & self.attempted:
            return  # A spare copy of the stub must not wipe out the answer above it.
        self.statements.append(statement)
        for name in statement.binds:
            self.binders.setdefault(name, []).append(statement)
        if not is_blank and statement.shows not in self.answers:
            self.attempted |= (statement.binds | statement.touches) & self.answers
