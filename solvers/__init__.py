"""Headless domain adaptation. The names in ``__all__`` are the whole public interface.

Here and in each package below, ``__init__.pyi`` lists what is offered. A name is imported on first use, so
that the window and --help need not wait for scikit-learn and pandas.
"""

import lazy_loader as _lazy_loader

__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)
