"""The Predict tab: the best predictions for the target, and how far to trust them."""
