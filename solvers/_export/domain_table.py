"""Domains as one table, which reads back as the same domains."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .._core import Domain, floats, write_table


def write_domains(domains: Sequence[Domain], path: Path) -> None:
    """They must have the same features, and labels, as an example's do."""
    X = np.concatenate([floats(domain) for domain in domains])
    names = domains[0].feature_names or [f"feature {number + 1}" for number in range(X.shape[1])]
    columns = {
        "domain": np.repeat(
            np.array([domain.name for domain in domains], object), [len(d.y) for d in domains]
        ),
        **dict(zip(names, X.T, strict=True)),
        "label": np.concatenate([domain.y for domain in domains]).astype(object),
    }
    write_table(columns, path)
