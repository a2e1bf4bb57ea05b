"""Lesson 06: evaluation."""

from cflesson.course.catalogue import Lesson

lesson = Lesson(
    package=__name__,
    title="Evaluation",
    setup="""\
ratings = cf.datasets.fitting_room().assign(timestamp=range(13))
actual = pd.Series([4, 2, 5, 3])
predicted = pd.Series([3.5, 4.0, np.nan, 3.0])
ratings""",
)
