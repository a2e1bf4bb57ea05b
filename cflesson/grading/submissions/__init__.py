"""A class's download: `collect` decides whose each file is, and `unpack` reads one student's."""
