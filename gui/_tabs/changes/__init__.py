"""The What changed tab: how large the shift is, and where it lies."""
