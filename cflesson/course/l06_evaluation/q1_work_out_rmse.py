"""Question: coverage and RMSE, a step at a time."""

from cflesson.checking.questions import NumberQuestion
from cflesson.course.l06_evaluation import e7_error_by_hand

question = NumberQuestion(
    id="work_out_rmse",
    title="Work out an RMSE",
    generate=e7_error_by_hand.generate,
    why=(
        "Error, squared, mean, root. A missing prediction lowers the coverage and plays no part "
        "in the RMSE, which is why the two are reported together."
    ),
)
