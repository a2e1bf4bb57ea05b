"""Print the feedback on answers that were written without sight of the checkers, for labelling.

Each file defines ANSWERS: a list of dicts with the exercise's `id`, the answer's `code`, and the
`faults` that its writer put in it.
Run: python benchmarks/diagnosis.py FILE... > feedback.jsonl
"""

import json
import linecache
import runpy
import sys
import time

from cflesson.checking.judge.judge import judge
from cflesson.checking.runner.call import ask_in_process
from cflesson.course.catalogue import installed_course

COURSE = installed_course()
IMPORTS = "import numpy as np\nimport pandas as pd\nimport cflesson as cf\n"


def verdict_on(answer):
    """Check the answer as its exercise notebook would, after the set-up cell."""
    lesson, exercise = next(
        (lesson, exercise)
        for lesson in COURSE.lessons
        for exercise in lesson.exercises
        if exercise.id == answer["id"]
    )
    code, notebook = answer["code"], {"__name__": "__main__"}
    exec(IMPORTS + lesson.setup, notebook)
    linecache.cache["<cell>"] = (len(code), None, code.splitlines(keepends=True), "<cell>")
    exec(compile(code, "<cell>", "exec"), notebook)
    return judge(exercise, ask_in_process(notebook), seed=1, edition=COURSE.edition)


def main():
    answers = (answer for file in sys.argv[1:] for answer in runpy.run_path(file)["ANSWERS"])
    for number, answer in enumerate(answers):
        start = time.process_time()
        verdict = verdict_on(answer)
        told = {"status": verdict.status, "feedback": verdict.message, "line": verdict.line}
        seconds = round(time.process_time() - start, 3)
        print(json.dumps({"number": number, **answer, **told, "seconds": seconds}), flush=True)


if __name__ == "__main__":
    main()
