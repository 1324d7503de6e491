"""From the situation to a weight for each member of the average.

Each question below is answered by a number from 0 to 1: the logistic function of one or two signals.
``python -m benchmarks.recommend_rule`` fits the coefficients, and tests them on sets that the fit left out.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .situation import Situation

Rule = Mapping[str, Mapping[str, float]]

TABLE_RULE: Rule = {
    "trees": {"always": 0.2, "tree edge": 4.5, "separation": 0.4},
    "recentre": {"always": -3.4, "distance": 4.4},
    "clusters": {"always": -2.8, "separation": 2.6, "imbalance": -3.7},
    "kernel": {"always": -1.6, "explained": -2.1},
}
WIDE_RULE: Rule = {
    "trees": {"always": -1.4},
    "recentre": {"always": 1.6, "distance": 3.7},
    "clusters": {"always": 2.7, "imbalance": -4.1},
    "balance": {"always": 2.5, "skew": -3.2, "distance": 1.6},
}
RECENTRING = ("z_scored", "ranked", "self_training")
"""The members that move each domain's rows by its own statistics. The first two go column by column."""
_SAME_SHARES = {"always": 12.0, "explained": -18.0}
"""Set by hand: where other class shares explain two thirds of the shift, nothing may assume equal ones."""
_NEGLIGIBLE = 0.02
_MOST_HEDGE = 0.25
_AGREEMENT = (0.6, 0.9)


def signals(situation: Situation) -> dict[str, float]:
    """Each on a scale of about 1."""
    return {
        "always": 1.0,
        "separation": situation.separation,
        "imbalance": situation.imbalance,
        "distance": float(np.log(situation.distance + 0.02)) / 2 + 1.2,
        "explained": situation.explained,
        "skew": situation.skew,
        "tree edge": 5 * situation.tree_edge,
    }


def answers(rule: Rule, values: Mapping[str, Any]) -> dict[str, Any]:
    from scipy.special import expit  # slow to import

    return {
        question: expit(sum(factor * values[signal] for signal, factor in factors.items()))
        for question, factors in {**rule, "same shares": _SAME_SHARES}.items()
    }


def shares_of_vote(wide: bool, yes: Mapping[str, Any]) -> dict[str, Any]:
    """By member, summing to 1."""
    trees, recentre, clusters, same = yes["trees"], yes["recentre"], yes["clusters"], yes["same shares"]
    if wide:
        balance = yes["balance"] * same
        return {
            "logistic": (1 - clusters) * (1 - trees),
            "trees": (1 - clusters) * trees,
            "spreading": clusters * (1 - balance),
            "in_place": clusters * balance * (1 - recentre),
            "self_training": clusters * balance * recentre,
        }
    recentre, clusters, rest = recentre * same, clusters * same, 1 - yes["kernel"] * same
    plain = rest * (1 - clusters)
    return {
        "logistic": plain * (1 - recentre) * (1 - trees),
        "trees": plain * (1 - recentre) * trees,
        "z_scored": plain * recentre * (1 - trees),
        "ranked": plain * recentre * trees,
        "clusters": rest * clusters * (1 - recentre),
        "ranked_clusters": rest * clusters * recentre,
        "self_training": 1 - rest,
    }


def _answers_to(situation: Situation, rule: Rule | None) -> dict[str, float]:
    yes = answers(rule or (WIDE_RULE if situation.wide else TABLE_RULE), signals(situation))
    if situation.few_rows:
        yes |= {"balance": 0.0} if situation.wide else {"recentre": 0.0, "clusters": 0.0, "kernel": 0.0}
    return yes


def weigh(situation: Situation, rule: Rule | None = None) -> dict[str, float]:
    """Every member that suits this kind of data, in whole percent. One of no account gets 0."""
    shares = shares_of_vote(situation.wide, _answers_to(situation, rule))
    return {name: round(float(share), 2) if share >= _NEGLIGIBLE else 0.0 for name, share in shares.items()}


def hedged(weights: Mapping[str, float], probabilities: Mapping[str, np.ndarray]) -> dict[str, float]:
    """Give logistic regression up to a quarter of the vote, by the members' ``probabilities`` on the target.

    That spares small losses where it mostly agrees with the average. Where it does not, or is surer than the
    average, as a linear model is far from its training rows, it would only drag the others down.
    """
    used = {name: weight for name, weight in weights.items() if weight}
    average = np.average([probabilities[name] for name in used], 0, list(used.values()))
    plain = probabilities["logistic"]
    agreement = np.interp(np.mean(average.argmax(1) == plain.argmax(1)), _AGREEMENT, (0, 1))
    hedge = float(_MOST_HEDGE * agreement * min(1, average.max(1).mean() / plain.max(1).mean()) ** 4)
    shares = {name: (1 - hedge) * weight for name, weight in {"logistic": 0.0, **used}.items()}
    shares["logistic"] += hedge
    return {name: round(share, 2) for name, share in shares.items() if round(share, 2)}


def reason_for(situation: Situation) -> str:
    yes = _answers_to(situation, None)
    if situation.few_rows:
        return "The target has too few rows to learn from, so it is neither recentred nor balanced."
    if yes["same shares"] < 0.5:
        return (
            "Other class shares explain most of the shift, so the target is neither recentred nor balanced."
        )
    if situation.wide:
        said = [
            "There are many features of one kind, so the target's own clusters refine the labels.",
            "Its class shares seem like the sources', so the predictions are pulled toward those."
            if yes["balance"] > 0.5
            else "Its class shares seem to differ, so little pulls them toward the sources'.",
        ]
        if yes["balance"] * yes["recentre"] > 0.5:
            said.append("It lies far from every mix of the source classes, so it is recentred.")
        return " ".join(said)
    return " ".join(
        [
            "The target lies far from every mix of the source classes, so each domain gets its own scale."
            if yes["recentre"] > 0.5
            else "The target lies near a mix of the source classes, so its values mostly count as they are.",
            "The classes are well apart, so the target's clusters refine the labels."
            if yes["clusters"] > 0.15
            else "The classes overlap or one is rare, so the target's clusters count for little.",
            f"{'Trees' if situation.tree_edge > 0 else 'Logistic regression'} did better within the sources.",
        ]
    )


def objection(member: str, situation: Situation) -> str:
    """Why a member has no weight."""
    if situation.few_rows and member not in ("logistic", "trees"):
        return "needs more target rows"
    yes = _answers_to(situation, None)
    if yes["same shares"] < 0.5 and member not in ("logistic", "trees"):
        return "assumes equal class shares"
    if member in ("z_scored", "ranked", "ranked_clusters") and yes["recentre"] < 0.5:
        return "the change may be real"
    if member in ("logistic", "trees", "clusters") and not situation.wide and yes["recentre"] > 0.5:
        return "leaves the offset in place"
    return "the classes overlap" if "clusters" in member else "others suit this data better"
