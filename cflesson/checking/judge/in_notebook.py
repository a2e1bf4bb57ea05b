"""Judge an answer in the learner's own kernel, for `cf.check`."""

from dataclasses import replace
from typing import Any

from cflesson.checking.exercise import Exercise
from cflesson.checking.judge.judge import judge
from cflesson.checking.protocol import Reply, Request
from cflesson.checking.runner.call import ask_in_process
from cflesson.checking.runner.pandas_3_rules import IS_PANDAS_2, pandas_3_rules
from cflesson.checking.verdict import Verdict

_ONLY_IN_PANDAS_2 = (
    "Your answer works with the pandas 2 in this notebook, but work is marked by the rules of "
    "pandas 3. This is what happens under those rules."
)


def judge_in_notebook(
    exercise: Exercise, namespace: dict[str, Any], *, seed: int, edition: int
) -> Verdict:
    """The verdict on the answer in `namespace`. It is "correct" only if marking will agree.

    The notebook's own pandas comes first, so that feedback is about what the learner can see.
    """
    ask = ask_in_process(namespace)
    verdict = judge(exercise, ask, seed=seed, edition=edition)
    if verdict.status != "correct" or not IS_PANDAS_2:
        return verdict

    def ask_as_marked(request: Request) -> Reply:
        with pandas_3_rules():
            return ask(request)

    marked = judge(exercise, ask_as_marked, seed=seed, edition=edition)
    if marked.status == "correct":
        return verdict
    # There is no `call` to paste, as in the notebook it would give the right result.
    return replace(marked, message=f"{_ONLY_IN_PANDAS_2}\n{marked.message}", call="")
