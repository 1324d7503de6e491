"""Guided tours of the two papers."""
