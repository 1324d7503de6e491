"""A run as pictures: what the window shows and figures hold, computed without Qt."""
