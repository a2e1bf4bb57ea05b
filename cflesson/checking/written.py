"""Written questions: answered in words, and marked by a person."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import fill

from cflesson.checking.exercise import Exercise


@dataclass(frozen=True, eq=False, kw_only=True)
class WrittenExercise(Exercise):
    """A question whose answer is text, in a string called `name`.

    `prompt` and `model_answer` are Markdown. `guide` lists what the marker looks for, in parts of
    equal worth, so that it suits any `points`.
    """

    name: str
    prompt: str
    model_answer: str
    guide: Sequence[str]

    @property
    def id(self) -> str:
        return self.name

    def stub(self, edition: int) -> str:
        return f'{self.name} = r"""\n...\n"""'  # Raw, so that a formula keeps its backslashes.

    def solution_text(self, edition: int) -> str:
        text = self.shown_solution(edition).replace('"""', "'''")
        return f'{self.name} = r"""\n{text}\n"""'

    def shown_solution(self, edition: int) -> str:
        return "\n".join(fill(text, 90) for text in self.model_answer.splitlines())
