"""A written question: why a learnt weight changes when another film arrives."""

from cflesson.checking.written import WrittenExercise

exercise = WrittenExercise(
    name="why_weights_change",
    title="A second edition of a film",
    section="Let the table choose the weights",
    prompt=(
        "A shop adds a longer edition of *Alien*. Exactly the people who watched *Alien* watch it, "
        "and nothing else changes. What happens to the cosine of *Alien* and *Jaws*, and to the "
        "learnt weight of *Alien* in predicting *Jaws*? For someone who watched both editions, "
        "what happens to the score of *Jaws* under each method? Explain why they differ."
    ),
    model_answer=(
        "The cosine uses only the two films' columns, so it does not change. The new edition gets "
        "the same cosine, so what Alien adds to the score of Jaws is doubled, with no new "
        "evidence. Learnt weights are chosen together, to make the total fit the table. The total "
        "fitted before, so the two editions share the old weight, and with a small penalty each "
        "gets a little more than half. The score of Jaws then rises only a little."
    ),
    guide=[
        "The cosine does not change, so Alien's vote is counted twice.",
        "The learnt weight is shared between the editions, so the score changes little.",
        "A similarity looks at one pair, while regression chooses all the weights together.",
    ],
)
