"""Shiftlens in the desktop's menu: a file for each system."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
