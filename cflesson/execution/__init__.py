"""Run a saved notebook in a process of its own, and call the answers in it.

`notebook_file` reads it, and `script` lists its `statements`. A `session` sends those over a
`channel` to a `worker`, which one of the `backends` starts. Nothing here imports the course, so no
solution or expected value comes near a student's code.
"""
