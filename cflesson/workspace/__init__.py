"""The learner's side: start and update a workspace, check the work in it, and hand it in."""
