"""Neighbourhood collaborative filtering, with plain pandas in and out.

To see how a prediction is made, read `formulas`, `table`, `similarity`, `neighbours`, `route`
and `knn`, in that order.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
