"""Measures of how domains differ, and 2-D projections."""
