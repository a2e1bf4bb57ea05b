"""Mark notebooks: one learner's, for `check` and `submit`, or a whole class's, for `grade`."""
