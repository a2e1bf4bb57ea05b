"""Questions answered by moving sliders until every gauge stands in its target."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cflesson.checking.questions import Answer, Feedback, FixedQuestion
from cflesson.checking.typed_numbers import read_number
from cflesson.display import number


@dataclass(frozen=True)
class Dial:
    """A slider. It begins at `start`, and one way to meet the goal has it at `solved`."""

    label: str
    low: float
    high: float
    step: float
    start: float
    solved: float


@dataclass(frozen=True)
class Gauge:
    """A number from −1 to 1, the range that it has to reach, and what to say until it does."""

    label: str
    value: float
    target: tuple[float, float]
    advice: str

    @property
    def met(self) -> bool:
        """Judged as it is shown, to three decimals."""
        return self.target[0] <= round(self.value, 3) <= self.target[1]


@dataclass(frozen=True, eq=False, kw_only=True)
class GoalQuestion(FixedQuestion):
    """`read(values)` gives the gauges for the dials' values."""

    dials: Sequence[Dial]
    read: Callable[[Sequence[float]], Sequence[Gauge]]

    def solution(self, problem: int = 0) -> Answer:
        return [f"{dial.solved:g}" for dial in self.dials]

    def working(self) -> Sequence[str]:
        settings = ", ".join(f"{dial.label} = {number(dial.solved)}" for dial in self.dials)
        gauges = self.read([dial.solved for dial in self.dials])
        return [f"One way: {settings}", *(f"{g.label}: {number(g.value)}" for g in gauges)]

    def mark(self, answer: Answer, problem: int = 0) -> Feedback:
        values = [value for value in map(read_number, answer) if value is not None]
        if len(values) != len(self.dials):
            return Feedback("not_attempted", "Set every slider first.")
        if unmet := [gauge for gauge in self.read(values) if not gauge.met]:
            gauge = unmet[0]
            return Feedback("incorrect", f"{gauge.label} is {number(gauge.value)}. {gauge.advice}")
        return Feedback("correct", self.why)
