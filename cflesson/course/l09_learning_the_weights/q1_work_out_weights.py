"""Question: learnt weights, a step at a time."""

from cflesson.checking.questions import NumberQuestion
from cflesson.course.l09_learning_the_weights import e5_weights_by_hand

question = NumberQuestion(
    id="work_out_weights",
    title="Work out the weights",
    generate=e5_weights_by_hand.generate,
    why="More films with the same viewers bring no new evidence, so each gets a smaller weight.",
)
