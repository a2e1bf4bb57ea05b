"""Read users' ratings files and film exports.

`read` runs the steps in order: `zip_or_folder` finds the bytes, `csv_and_xlsx` cuts them into
cells, `layout` finds what the cells mean, `long_and_wide` makes the table, and `duplicates` leaves
one rating for each pair. `match_export` finds one person's films in `movielens`.
"""
