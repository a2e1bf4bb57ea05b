"""Running the course: a learner's workspace, building the notebooks, handing in and marking."""
