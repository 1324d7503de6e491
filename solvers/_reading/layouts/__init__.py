"""Rules that find features, labels and domains in what a format reader returns."""
