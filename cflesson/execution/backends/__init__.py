"""Ways to start the process that runs a student's code, with or without confinement."""
