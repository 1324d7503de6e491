"""RDALR and NDAR, with their ALM loop and its steps."""
