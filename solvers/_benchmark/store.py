"""Finished trials on disk, a file each, named by a digest of everything that decides the result."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from importlib import metadata
from pathlib import Path

import numpy as np
from scipy import sparse

from .._core import Domain, ShiftlensError, replacing, row_blocks, trim_cache, user_folder
from .._methods import method_entry
from .plan import Trial
from .trial import Score


class TrialStore:
    """A cache that cannot be read or written only costs time, so it never ends a run."""

    def __init__(self, domains: Sequence[Domain]) -> None:
        self._digests = [_domain_digest(domain) for domain in domains]
        self.trouble = ""
        with suppress(OSError):
            trim_cache("trials")

    def load(self, trial: Trial) -> Score | None:
        try:
            score = Score(**json.loads(self._path(trial).read_bytes()))
        except (OSError, ValueError, TypeError):
            return None
        kept = list(score.errors.values())[:3] or [score.overall, score.class_mean]
        return score if all(isinstance(value, float) for value in kept) else None

    def save(self, trial: Trial, score: Score) -> None:
        """Failures are not kept: their cause may be gone next time."""
        if score.error:
            return
        try:
            path = self._path(trial)
            path.parent.mkdir(exist_ok=True)
            with replacing(path) as scratch:
                scratch.write_text(json.dumps(asdict(score)), encoding="utf-8")
        except (OSError, ShiftlensError) as error:
            self.trouble = f"Finished trials could not be kept for the next run. {error}"

    def _path(self, trial: Trial) -> Path:
        split, pollution = trial.split, trial.pollution
        drawn = () if pollution is None else (*pollution.shown, *pollution.labelled_as, pollution.target)
        described = [
            _code_digest(),
            hashlib.sha256(method_entry(trial.contender.settings.method).code).hexdigest(),
            [self._digests[index] for index in (*trial.task.sources, trial.task.target)],
            trial.contender.settings.as_json(),
            list(trial.contender.grid.items()),
            trial.contender.shortcuts,
            trial.C,
            trial.folds,
            trial.precision,
            trial.left_out and [*map(sorted, trial.left_out.rows), trial.left_out.new_share],
            [
                None if rows is None else hashlib.sha256(rows.astype(np.int64).data).hexdigest()
                for rows in (*split.source_train, split.target_train, split.target_test, *drawn)
            ],
        ]
        key = hashlib.sha256(json.dumps(described, sort_keys=True).encode()).hexdigest()
        return user_folder("cache") / "trials" / f"{key}.json"


def _domain_digest(domain: Domain) -> str:
    X = domain.X
    labels = None if domain.y is None else domain.y.tolist()
    columns = None if domain.feature_names is None else list(domain.feature_names)
    described = (X.shape, X.dtype.str, sparse.issparse(X), labels, columns, domain.class_names)
    described += (None if domain.row_names is None else list(domain.row_names),)  # some methods pair by them
    digest = hashlib.sha256(repr(described).encode())
    for block in (
        (X.data, X.indices, X.indptr) if sparse.issparse(X) else (X[r] for r in row_blocks(*X.shape))
    ):
        digest.update(np.ascontiguousarray(block).data)
    return digest.hexdigest()


@cache
def _code_digest() -> str:
    """A result of other code is stale too, whether that came by an upgrade or by an edit."""
    digest = hashlib.sha256(repr([metadata.version(n) for n in ("numpy", "scipy", "scikit-learn")]).encode())
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()
