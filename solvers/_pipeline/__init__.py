"""The one way from an Experiment to a Result: align, preprocess, split, adapt, classify, score."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
