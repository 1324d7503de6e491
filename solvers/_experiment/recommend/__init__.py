"""Choosing predictions for a target without its labels."""
