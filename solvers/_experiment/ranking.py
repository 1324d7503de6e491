"""ROD between raw domains, preprocessed as a run would."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from .._data.align import align
from .._data.preprocess import choose_recipe
from .._domain import Domain, check_widths, labelled
from .._measures.rod import RodMatrix, rod_matrix
from .._progress import Progress
from .prepare import preprocessed


def rank_domains(
    domains: Sequence[Domain], preprocess: str, dimension: Any, progress: Progress
) -> tuple[RodMatrix, str]:
    """The matrix, and the id of the preprocessing that was used."""
    domains, _ = align(domains)
    check_widths(domains)
    recipe = choose_recipe(domains) if preprocess == "auto" else preprocess
    scaled = [Domain(domain.name, preprocessed(domain, recipe, progress)[0]) for domain in domains]
    unlabelled = frozenset(index for index, domain in enumerate(domains) if not labelled(domain).any())
    return replace(rod_matrix(scaled, dimension, progress), unlabelled=unlabelled), recipe
