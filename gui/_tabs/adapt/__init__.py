"""The Adapt tab: before and after, and everything there is to inspect about a run."""
