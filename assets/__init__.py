"""The icon, the themes and the example definitions."""
