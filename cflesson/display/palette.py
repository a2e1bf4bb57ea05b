"""Colours, from Okabe and Ito's colour-blind-safe set.

Text always keeps the theme's own colour. Meaning is carried by borders, bars and translucent
washes, which read on light and dark pages alike.
"""

BLUE = "#2b8cc9"  # alike, above the mean, a pull upwards; lightened to show on a dark page
ORANGE = "#d55e00"  # opposite, below the mean, a pull downwards; a wrong answer
GREEN = "#009e73"  # a right answer
AMBER = "#e69f00"  # the thing being asked about
PURPLE = "#cc79a7"  # a further series in a chart
GREY = "#8a8a8a"  # rules, blanks, and whatever is left out


def wash(colour: str, opacity: float = 0.15) -> str:
    """A translucent version of `colour`, as CSS."""
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red}, {green}, {blue}, {opacity:.2f})"
