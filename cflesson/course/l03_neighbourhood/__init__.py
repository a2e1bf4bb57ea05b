"""Lesson 03: the neighbourhood."""

from cflesson.course.catalogue import Lesson

lesson = Lesson(
    package=__name__,
    title="The neighbourhood",
    setup="""\
matrix = cf.rating_matrix(cf.datasets.fitting_room())
to_carla = pd.Series({"Alice": 1.0, "Brenda": -0.866, "Dana": -1.0})
shared_with_carla = pd.Series({"Alice": 2, "Brenda": 3, "Dana": 2})
matrix""",
    puzzle=(
        "It would be quicker to find each person's 40 most similar users once, store them, and "
        "use the same 40 for every film. Why would that leave most films with no prediction at "
        "all?"
    ),
    puzzle_answer=(
        "Only a neighbour who rated the film can say anything about it. The typical MovieLens "
        "film has 3 ratings from 671 people, so 40 people chosen in advance will usually include "
        "none of its raters. Choosing among the raters uses whatever advice there is."
    ),
)
