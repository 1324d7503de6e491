"""The Shiftlens window. Nothing in this package is public; start it with the shiftlens command."""
