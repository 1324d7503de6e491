"""Classifiers on class codes. A trained one is plain arrays, so it is saved without pickle."""
