"""What an author runs: `cflesson build` for the course, `assign` and `paper` for an assignment."""
