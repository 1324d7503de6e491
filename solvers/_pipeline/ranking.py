"""ROD between raw domains, preprocessed as a run would."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from .._core import Domain, Progress, check_widths, labelled
from .._measures import RodMatrix, rod_matrix
from .alignment import align
from .preparation import preprocessed
from .preprocess import choose_recipe


def rank_domains(
    domains: Sequence[Domain], preprocess: str, dimension: Any, progress: Progress
) -> tuple[RodMatrix, str]:
    """The matrix, and the id of the preprocessing that was used."""
    domains, _ = align(domains, progress)
    check_widths(domains)
    recipe = choose_recipe(domains) if preprocess == "auto" else preprocess
    scaled = [Domain(domain.name, preprocessed(domain, recipe, progress)[0]) for domain in domains]
    unlabelled = frozenset(index for index, domain in enumerate(domains) if not labelled(domain).any())
    return replace(rod_matrix(scaled, dimension, progress), unlabelled=unlabelled), recipe
