"""The course's content: a folder a lesson, and in it a file for each part.

`e*.py` is an exercise, `q*.py` a question inside the lesson, and `w*.py` a written question.
"""
