"""Data that needs no file of the user's: generated toys, and the papers' download."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
