"""One table over time: when it changed, what that cost, and what would have helped."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
