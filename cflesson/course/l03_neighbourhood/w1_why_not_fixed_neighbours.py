"""A written question: the same neighbours for every film."""

from cflesson.checking.written import WrittenExercise

exercise = WrittenExercise(
    name="why_not_fixed_neighbours",
    title="The same neighbours for every film",
    section="Who may advise",
    prompt=(
        "It would be quicker to find each person's 40 most similar users once, store them, and "
        "use the same 40 for every film. Why would that leave most films with no prediction at "
        "all?"
    ),
    model_answer=(
        "Only a neighbour who rated the film can say anything about it. The typical MovieLens "
        "film has 3 ratings from 671 people, so 40 people chosen in advance will usually include "
        "none of its raters. Choosing among the raters uses whatever advice there is."
    ),
    guide=[
        "Only a neighbour who rated the film can contribute to its prediction.",
        "Most films have very few raters, so a fixed 40 will usually include none of them.",
    ],
)
