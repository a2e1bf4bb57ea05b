"""Question: damped means, a step at a time."""

from cflesson.checking.questions import NumberQuestion
from cflesson.course.l05_cold_start import e6_damping_by_hand

question = NumberQuestion(
    id="work_out_damped_mean",
    title="Work out a damped mean",
    generate=e6_damping_by_hand.generate,
    why=(
        "Each film gets β imaginary ratings at the global mean. They outweigh one real rating, and "
        "matter less with every real one that joins it."
    ),
)
