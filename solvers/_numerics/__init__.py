"""Linear algebra on plain arrays, with samples as rows."""
