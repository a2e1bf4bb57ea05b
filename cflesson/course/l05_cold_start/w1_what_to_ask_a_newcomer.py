"""A written question: one question for a newcomer."""

from cflesson.checking.written import WrittenExercise

exercise = WrittenExercise(
    name="what_to_ask_a_newcomer",
    title="One question for a newcomer",
    section="What to ask a newcomer",
    prompt=(
        "A shop may ask a newcomer to rate one film. One candidate is a film that nearly everyone "
        "has seen and nearly everyone gives 5. Another is seen by few, whose opinions vary a "
        "lot. What is wrong with each, and what would a better question look like?"
    ),
    model_answer=(
        "The first will be answered, but the answer could have been guessed, so it does little to "
        "tell one kind of newcomer from another. The second would tell us a lot, but will mostly "
        'get "not seen", and links the newcomer to few people even when it does not. A good '
        "question is about a film that many have seen, and on which opinions vary."
    ),
    guide=[
        "The answer about the first film could be guessed, so it tells us little.",
        "Few newcomers can answer about the second film, and it links them to few people.",
        "A good question is about a film that many have seen and on which opinions vary.",
    ],
)
