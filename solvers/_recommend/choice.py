"""Ranking the candidates.

The situation names the candidate to expect most of, and evidence overrules it only when it is clear:
circular validation alone favours whatever is easy to undo, right or wrong.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from .attempt import Guess
from .plans import Plan
from .situation import Situation
from .validation import Evidence, share_right

_SMALL_MARGIN = 0.02
_LARGE_MARGIN = 0.15


@dataclass(frozen=True, eq=False)
class Candidate:
    plan: Plan
    guess: Guess
    evidence: Evidence = field(default_factory=Evidence)


def objection(plan: Plan, situation: Situation) -> str:
    """Why the situation speaks against ``plan``, or "" if it does not."""
    if situation.needs_recentring:
        return "" if plan.recentres else "leaves the offset in place"
    if plan.assumes_equal_shares and situation.few_rows:
        return "needs more target rows"
    if plan.assumes_equal_shares and (situation.skewed or situation.shares is None):
        return "assumes equal class shares"
    return ""


def _expectation(situation: Situation) -> tuple[list[str], str]:
    """The keys of the plans to prefer, in order, and the reason."""
    if situation.needs_recentring:
        reason = (
            "The target lies far from every mix of the source classes, so each domain is centred on its own"
        )
        if situation.wide:
            return ["self-training", "z-score"], f"{reason}, and the target's clusters refine the labels."
        return ["z-score", "self-training"], f"{reason}. With few features, a linear model carries over best."
    if not situation.wide:
        why = (
            "the class shares seem to differ"
            if situation.far
            else "the target lies within the sources' range"
        )
        reason = f"There are few features, and {why}: adapting is a risk."
        return ["unadapted", "spreading", "self-training"], reason
    if situation.few_rows:
        reason = "The target has too few rows to learn from"
    elif not situation.shifted:
        reason = "No shift was found"
    elif situation.skewed:
        reason = "The class shares seem to differ"
    else:
        reason = (
            "The domains differ but their class shares do not seem to, so the target's clusters can help."
        )
        return ["self-training", "spreading", "unadapted"], reason
    return ["spreading", "unadapted"], f"{reason}, so the target is neither recentred nor balanced."


def clearly_better(first: np.ndarray | None, second: np.ndarray | None, margin: float, z: float = 2) -> bool:
    """By ``margin``, and by ``z`` standard errors of a sign test on the rows where just one is right."""
    if first is None or second is None:
        return False
    lead = int(first.sum()) - int(second.sum())
    return lead > margin * len(first) and lead > z * np.sqrt(np.sum(first != second))


def _overrules(rival: Candidate, favourite: Candidate, situation: Situation) -> str:
    """Where ``rival`` did clearly better, with nothing clearly against it; or ""."""
    if rival.plan.settings.method == favourite.plan.settings.method:
        return ""  # source rows have no shift, so they cannot tell how much one method should adapt
    theirs, ours = rival.evidence, favourite.evidence
    # On a table, a flexible classifier that is a little better at home is often worse after a shift.
    margin = _LARGE_MARGIN if situation.shifted and not situation.wide else _SMALL_MARGIN
    if clearly_better(theirs.held_out, ours.held_out, margin):
        return (
            "" if clearly_better(ours.circular, theirs.circular, _LARGE_MARGIN) else "on held-out source rows"
        )
    # The way back proves nothing from a target that lacks classes, or by a map that undoes itself.
    fair = situation.shifted and not (situation.skewed or situation.few_rows or rival.plan.undoes_itself)
    # Nor, on a table, by a method that balances: it hands every class back, whatever the target holds.
    fair = fair and (situation.wide or not rival.plan.balances)
    if fair and clearly_better(theirs.circular, ours.circular, _LARGE_MARGIN):
        return (
            "" if clearly_better(ours.held_out, theirs.held_out, _SMALL_MARGIN) else "in circular validation"
        )
    return ""


def rank(candidates: Sequence[Candidate], situation: Situation) -> tuple[list[Candidate], str]:
    """The choice, then the others by their evidence, with those objected to last; and why it was chosen."""
    preferred, reason = _expectation(situation)

    def by_evidence(candidate: Candidate) -> tuple[float, bool, float]:
        known, circular = map(share_right, (candidate.evidence.known, candidate.evidence.circular))
        return -(known or 0), bool(objection(candidate.plan, situation)), -(circular or 0)

    ranked = sorted(candidates, key=by_evidence)
    trusted = [c for c in ranked if not objection(c.plan, situation) and c.plan.key != "target-only"]
    trusted.sort(key=lambda c: preferred.index(c.plan.key) if c.plan.key in preferred else len(preferred))
    favourite = chosen = (trusted or ranked)[0]
    if favourite.plan.key != preferred[0]:
        reason = "It is the safest of the candidates that have run."
    for rival in trusted[1:]:
        if where := _overrules(rival, chosen, situation):
            reason, chosen = f'It did clearly better than "{chosen.plan.title}" {where}.', rival
    if clearly_better(ranked[0].evidence.known, chosen.evidence.known, 0, z=1.5):
        reason = f'It did clearly better than "{chosen.plan.title}" on the known target labels.'
        chosen = ranked[0]
    return [chosen, *(candidate for candidate in ranked if candidate is not chosen)], reason
