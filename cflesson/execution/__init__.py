"""Run a saved notebook in a process of its own, and call the answers in it.

`notebook` and `script` turn a file into statements. A `session` sends them, over a `channel`, to a
`student` process, which `launching` starts plainly and `sandbox` starts confined. Nothing here
imports the course, so no solution or expected value comes near a student's code.
"""
