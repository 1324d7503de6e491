"""Forms and tables."""
