"""The papers' protocols and analyses."""
