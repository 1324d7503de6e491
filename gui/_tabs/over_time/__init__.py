"""The Over time tab: when one table changed, what that cost, and what would have helped."""
