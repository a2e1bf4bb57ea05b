"""Read ratings from files as people really have them.

`source` finds the bytes, `grid` cuts them into cells, `layout` works out what the cells mean, and
`values` reads them. `export` and `titles` match one person's films to MovieLens.
"""
