"""What a lesson shows: explorers to play with, questions to answer, and still figures."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
