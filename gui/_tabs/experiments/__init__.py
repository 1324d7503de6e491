"""The Experiments tab: the run history, and the benchmark."""
