"""The panel at the right: the row that is open, or the rows that are selected."""
