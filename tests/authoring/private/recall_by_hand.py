import pandas as pd
from recall_at import exercise as recall

from cflesson.checking.by_hand import HandExercise, Problem, Step
from cflesson.course import tables


def generate(random):
    films, n = tables.some(random, tables.FILMS, 6), random.randint(2, 5)
    liked = set(tables.some(random, films, random.randint(3, 6)))
    table = pd.DataFrame({"liked": ["yes" if film in liked else "no" for film in films]}, films)
    step = Step(
        "recall",
        recall,
        lambda recall_at, _: recall_at(films, liked, n),
        f"{len(liked & set(films[:n]))} / {len(liked)}",
        ["precision", "whole list"],
    )
    return Problem(f"The list is in this order. Find its recall at {n}.", table, [step])


exercise = HandExercise(name="recall_by_hand", title="Recall by hand", generate=generate)
