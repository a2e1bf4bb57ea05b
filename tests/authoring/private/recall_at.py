from cflesson.checking.exercise import Case, CodingExercise, Mistake
from cflesson.course import tables


def recall_at(ranked: list[str], liked: set[str], n: int) -> float:
    """The share of the liked films that are among the first n of the list."""
    if not liked:
        return 0.0
    hits = liked & set(ranked[:n])
    return len(hits) / len(liked)


def cases(random):
    for n in [2, 3, 4, 5, 3, 4, 2, 5]:
        films = tables.some(random, tables.FILMS, 6)
        yield Case(films, set(tables.some(random, films, random.randint(2, 6))), n)
    yield Case(films, set(), 3, when="nothing is liked")


exercise = CodingExercise(
    solution=recall_at,
    title="Recall",
    section="Scoring a list",
    prompt="What share of `liked` is in the first `n` of `ranked`? If nothing is liked, return 0.",
    example='recall_at(["Elf", "Up", "Jaws"], {"Up", "Jaws"}, 2)',
    cases=cases,
    hints=["Cut the list first."],
    why="The denominator does not depend on the list.",
    mistakes=[
        Mistake("precision", "That is precision. Divide by what is liked.", {"len(liked)": "n"}),
        Mistake("whole list", "Only the first `n` count.", {"ranked[:n]": "ranked"}),
    ],
)
