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
    puzzle=(
        "Model A has an RMSE of 0.80, with a coverage of 40%. Model B has an RMSE of 0.90, with a "
        "coverage of 100%. Why can you not yet say that A predicts better, and what would you do "
        "to find out?"
    ),
    puzzle_answer=(
        "They were tested on different ratings. A chose its own, and the pairs on which a model "
        "has plenty of evidence tend to be the easy ones: B might score 0.75 on those. Score both "
        "on the 40% that A covers, or give A a fallback and score both on everything."
    ),
)
