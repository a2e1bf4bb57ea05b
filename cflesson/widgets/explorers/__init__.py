"""The lessons' explorers. Each makes one point, and opens in a state that shows it."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
