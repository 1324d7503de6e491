"""What every package shares: domains, labels, errors, progress, charts, files and tables."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
