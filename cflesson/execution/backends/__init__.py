"""Back ends: ways to start the worker process that runs a student's code.

`process` starts it unconfined. `sandbox` has a `forkserver` start it, confined by `bubblewrap` or
by `landlock` (with a `disk_quota`) to the `visible_files`, and always under a `seccomp` filter.
"""
