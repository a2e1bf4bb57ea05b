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
)
