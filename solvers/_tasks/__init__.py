"""What is predicted, classes or numbers: predictions, their scores, and what those allow one to say."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
