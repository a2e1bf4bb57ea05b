"""Lesson 09: learning the weights."""

from cflesson.course.catalogue import Lesson

lesson = Lesson(
    package=__name__,
    title="Learning the weights",
    setup="""\
matrix = cf.rating_matrix(cf.datasets.fitting_room())
watched = pd.DataFrame(
    [[1, 1, 0], [1, 1, 0], [1, 0, 1], [1, 0, 1], [0, 1, 0]],
    index=["Ada", "Bo", "Cyrus", "Dev", "Elif"],
    columns=["Shrek", "Coco", "Airplane"],
    dtype=float,
)
watched""",
)
