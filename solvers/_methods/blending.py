"""What Recommend builds for numbers: ridge and trees, blended, then corrected by any target labels."""

from dataclasses import replace
from typing import Literal

import numpy as np

from .._core import UNLABELLED, Progress
from .._models import ONE_COLUMN, BesideOutputs, Blend, Learner, Model, Outputs, Regressor, calibrated
from .._numerics import Affine, trained_once
from .base import Method
from .parameters import Choice, Number
from .problem import Problem
from .recentring import Recentring
from .record import Fit, Fitted
from .standardisation import DirectStandardisation

BLENDED: tuple[str, ...] = ("ridge", "extra-trees")


def blend_member(kind: str, adapted: Problem, progress: Progress) -> Model:
    """Trained on the sources alone, and only once for all the blends that contain it."""
    rows, values = adapted.labelled_sources()
    learner = Regressor(kind, seed=adapted.seed)
    return trained_once((kind, adapted.seed), [rows, values], lambda: learner.train(rows, values, progress))


class Blending(Method):
    """Blend ridge and extra trees, then correct them as far as any labelled target rows show the need."""

    fails_when = "It is only as good as its two settings: Recommend sets them from the data."
    parameters = (
        Number("ridge", "Share of ridge", "The trees have the rest.", 0, 1, least=0),
        Choice(
            "transfer",
            "First",
            "Leave the rows as they are, recentre them, or standardise them by samples with the same id.",
            ("nothing", "recentre", "standardise"),
        ),
        Number(
            "own",
            "Share of your own model",
            "Where the target has its outputs.",
            0,
            1,
            least=0,
            advanced=True,
        ),
    )
    _own_classifier = "Ridge and trees"
    _estimates_target = False

    def __init__(
        self,
        ridge: float = 0.5,
        transfer: Literal["nothing", "recentre", "standardise"] = "nothing",
        own: float = 0.0,
    ) -> None:
        self.ridge, self.transfer, self.own = ridge, transfer, own

    def needs_numbers(self) -> str:
        return "it blends regressors"

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        first = {"recentre": Recentring(), "standardise": DirectStandardisation()}.get(self.transfer)
        fit = Fit.shared(problem, Affine()) if first is None else first.adapt(problem, progress)
        return replace(
            fit,
            chosen={},
            _trainer=self._train,
            _reads_outputs=bool(self.own) and problem._outputs is not None,
        )

    def _train(self, fitted: Fitted, classifier: Learner, progress: Progress) -> Model:
        adapted, share = fitted.adapted, min(self.ridge, 1)
        members = tuple(blend_member(kind, adapted, progress) for kind in BLENDED)
        weights, inputs, known = (
            np.array([share, 1 - share], float),
            fitted.model_inputs(),
            adapted.target_codes != UNLABELLED,
        )
        if fitted.fit._reads_outputs:
            members = BesideOutputs(ONE_COLUMN, Blend(ONE_COLUMN, members, weights), 1), Outputs(ONE_COLUMN)
            weights = np.array([1 - min(self.own, 1), min(self.own, 1)], float)
        if not known.any():
            return Blend(ONE_COLUMN, members, weights)
        spread = float(adapted.labelled_sources()[1].std()) or 1.0
        return calibrated(
            members, weights, (inputs[known], adapted.labelled_target()[1]), inputs, spread, progress
        )
