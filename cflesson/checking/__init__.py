"""What an exercise is, how an answer is judged, and what the learner is told.

Nothing here knows about recommenders. `judge` holds the expected values, `runner` runs beside the
learner's code, and `protocol` is all that passes between them.
"""
