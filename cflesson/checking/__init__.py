"""What an exercise is, how an answer is judged, and what the learner is told.

Nothing here knows about recommenders. `answering` runs beside the learner's code; the rest runs
beside the expected values; `asking` is all that passes between them.
"""
