"""When a domain must not be scaled by its own means and variances."""

from collections.abc import Sequence

import numpy as np

from .._core import UNLABELLED, Classes, Domain, floats, listed, one_hot, take_rows
from .._numerics import shortest_mix
from .preprocess import RECIPES, ROW_STEPS, fit_pooled_scaling

FEWEST_TARGET_ROWS = 20
"""Of a target, to estimate anything of its distribution."""
_SHARED = {"zscore": "standard", "centre": "standard", "histogram": "root"}
_SAMPLE, _MOST_CLASSES = 1000, 200
_EXPLAINED, _MOVED, _NARROWER, _LEFT_OVER = 0.35, 0.3, 0.5, 0.4


def safe_recipe(recipe: str, domains: Sequence[Domain]) -> tuple[str, list[str]]:
    """``recipe``, or its counterpart that is fitted on the sources, with a note on why."""
    if recipe not in _SHARED:
        return recipe, []
    *sources, target = domains
    fewest = [FEWEST_TARGET_ROWS // 2] * len(sources) + [FEWEST_TARGET_ROWS]
    if small := [
        domain.name for domain, least in zip(domains, fewest, strict=True) if domain.X.shape[0] < least
    ]:
        why = f"{listed(small)}: too few rows to scale by themselves"
    elif {_is_narrow(source, target, recipe) for source in sources} - {None} == {True}:
        why = (
            f"{target.name} lies where only some of the classes of the sources do, and "
            "scaling it by itself would stretch it over all"
        )
    else:
        return recipe, []
    return _SHARED[recipe], [f"{why}. Every domain is scaled by the sources instead."]


def _is_narrow(source: Domain, target: Domain, recipe: str) -> bool | None:
    """Other class shares would explain much of the target's offset, and it spreads less between the classes.

    Only the source's labels are used. None where they cannot tell.
    """
    step = ROW_STEPS[RECIPES[recipe].rows]
    taught, judged = (
        take_rows(d, np.unique(np.linspace(0, d.X.shape[0] - 1, _SAMPLE).astype(int)))
        for d in (source, target)
    )
    classes = Classes.of([taught.y])
    codes = classes.encode(taught.y, taught.X.shape[0])
    if not 2 <= len(classes) <= min(_MOST_CLASSES, np.sum(codes != UNLABELLED) / 5):
        return None
    rows = step(floats(taught))[codes != UNLABELLED]
    scaling, members = (
        fit_pooled_scaling([rows], "standard"),
        one_hot(codes[codes != UNLABELLED], range(len(classes))),
    )
    rows, theirs = (scaling(X).clip(-5, 5) for X in (rows, step(floats(judged))))
    shares, means = members.mean(0), (members / members.sum(0)).T @ (rows - rows.mean(0))
    offset = theirs.mean(0) - rows.mean(0)
    mix = shortest_mix((means - offset).T)
    between = means.T * np.sqrt(shares)
    left_over, along = np.sum((offset - mix @ means) ** 2), rows @ between
    spread, weights = (theirs @ between).var(0).sum(), members / members.sum(0) @ mix
    spread_of_mix = weights @ np.sum((along - weights @ along) ** 2, axis=1)
    return bool(
        left_over < (1 - _EXPLAINED) * (offset @ offset)
        and np.abs(mix - shares).sum() / 2 > _MOVED
        and spread < _NARROWER * along.var(0).sum()
        # A target that is both off the mix and narrower than it has shrunk, as smaller digits have.
        and (left_over < _LEFT_OVER * np.sum(between**2) or spread > _NARROWER * spread_of_mix)
    )
