"""From a path to domains. A format says what is stored, and layout rules say which part is what."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
