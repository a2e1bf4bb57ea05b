"""A written question: why a stored item table serves a new visitor."""

from cflesson.checking.written import WrittenExercise

exercise = WrittenExercise(
    name="why_store_items",
    title="Last night’s table, today’s visitor",
    section="Does the table stay right?",
    prompt=(
        "Two shops calculate their neighbours every night. One stores each user's nearest users, "
        "and the other each item's nearest items. At noon, a new visitor likes three products. "
        "Explain what each shop can recommend from its stored table. What new arrival is a "
        "problem for the second shop?"
    ),
    model_answer=(
        "The first shop has no row for the visitor. It must compare them with its other users "
        "while they wait, or show something general until tomorrow. The second shop has a row "
        "for each of the three products, and adds those rows to make a personal list at once. "
        "Its problem is a new item, which has no row and is in no other item's row until people "
        "have liked it and the table has been calculated again."
    ),
    guide=[
        "The user table has no row for the visitor, so it needs a new search or a fallback.",
        "The item table has rows for the three products, and their sum is a personal list.",
        "A new item is missing from the item table until it has likes and the table is remade.",
    ],
)
