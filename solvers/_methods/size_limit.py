"""Refusing a problem whose rows are too many to compare each with each."""

from .._core import Fixable, Remedy
from .problem import Problem


def check_rows(title: str, problem: Problem, most: int) -> None:
    """``most`` is of all domains together."""
    sizes = [len(X) for X in (*problem.sources, problem.target)]
    if sum(sizes) > most:
        each = most // len(sizes)
        raise Fixable(
            f"{title} compares all pairs of rows, so it takes {most:,} at most. There are {sum(sizes):,}.",
            Remedy(f"Sample {each:,} rows a domain", "max_rows", each),
        )
