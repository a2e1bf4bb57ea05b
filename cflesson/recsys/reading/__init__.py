"""Read ratings from files as people really have them.

`source` finds the bytes, `grid` cuts them into cells, `layout` works out what the cells mean, and
`values` reads them. `export` and `titles` match one person's films to MovieLens.
"""

from cflesson.recsys.reading.export import Export, match_export
from cflesson.recsys.reading.reader import read_ratings
from cflesson.recsys.reading.shortlist import Shortlist, recommend_from

__all__ = ["Export", "Shortlist", "match_export", "read_ratings", "recommend_from"]
