"""Recommend: choosing, without target labels, what to average or blend."""
