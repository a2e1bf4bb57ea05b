"""The lessons' still figures. Each makes one point, which its title states."""

from cflesson.widgets.figures.diagrams import arrows, chain, flow
from cflesson.widgets.figures.matrices import grid, holes, routes
from cflesson.widgets.figures.plots import arrivals, bars, dots, histogram, lines
from cflesson.widgets.figures.project_scores import list_scores, predictor_scores

__all__ = [
    "arrivals",
    "arrows",
    "bars",
    "chain",
    "dots",
    "flow",
    "grid",
    "histogram",
    "holes",
    "lines",
    "list_scores",
    "predictor_scores",
    "routes",
]
