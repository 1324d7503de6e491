"""Showing the picture or the prose of rows: one at a time, in a gallery, on a plot and on hover."""
