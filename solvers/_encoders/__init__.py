"""Images and text to vectors: one file an encoder, a cache by content, and one space for a run."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
