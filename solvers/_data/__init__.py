"""Reading, making and preprocessing domains."""
