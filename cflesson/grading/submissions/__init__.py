"""A class's download: who handed in which files, and what is in them."""
