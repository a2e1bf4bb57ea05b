"""The course's content: a folder a lesson, a file an exercise (`e*.py`) or question (`q*.py`)."""
