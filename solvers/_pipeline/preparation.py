"""From an experiment to what a fit may see. Test labels stop here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from .._core import (
    UNLABELLED,
    Classes,
    Domain,
    Encoding,
    Progress,
    ShiftlensError,
    check_widths,
    floats,
    take_rows,
    with_labels,
)
from .._measures import ColumnChange
from .._methods import Method, Needs, OutputCorrection, Problem
from .._numerics import Affine, principal, reused
from .._tasks import Task, Truth
from .alignment import align
from .label_columns import with_named_quantity
from .memory import check_memory
from .preprocess import RECIPES, Scaling, fit_scaling, fit_scalings
from .recipe_choice import choose_recipe, recommended_recipe
from .safety import safe_recipe
from .settings import Experiment
from .splits import per_class, rows_in_play
from .units import restoring, unit_changes
from .wide_sparse import DIRECTIONS, fullest_columns, reduced_sparse, stays_sparse


@dataclass(frozen=True, eq=False)
class Prepared:
    """Lists hold an entry for each source and then the target's, for the rows that are in ``problem``."""

    experiment: Experiment
    problem: Problem
    rows: Sequence[np.ndarray]
    """Indices into the domains as given, rising."""
    classes: Classes
    truth: Sequence[np.ndarray]
    """Every known class code, for scoring and display only."""
    tested: np.ndarray
    """True for each target row that is scored."""
    recipe: str
    target_scaling: Scaling
    reduction: Affine
    feature_names: Sequence[str] | None
    notes: tuple[str, ...]
    encoding: Encoding | None = None
    """How the features were made from images or text."""
    aligned: Sequence[Domain] = ()
    """All the rows of each domain, with the same columns and before any preprocessing."""
    values: Sequence[np.ndarray] | None = None
    """In regression, every known label, for scoring and display only. Their rows have the code 0."""
    is_sparse: bool = False
    """The features were too many to make dense, and are reduced."""
    restored: Mapping[int, ColumnChange] = field(default_factory=dict)
    """The target's columns that were put back in their unit."""

    @property
    def known(self) -> np.ndarray:
        """True for each target row whose label training may use."""
        return self.problem.target_codes != UNLABELLED

    @property
    def target_labels(self) -> np.ndarray:
        """Codes or numbers, for scoring and display only."""
        return (self.values or self.truth)[-1]

    @property
    def test(self) -> Truth:
        rows = np.flatnonzero(self.tested)
        return Truth(rows, self.target_labels[rows], int(np.sum(~self.known)))


def preprocessed(domain: Domain, recipe: str, progress: Progress) -> tuple[np.ndarray, Scaling]:
    def compute() -> tuple[np.ndarray, Scaling]:
        X = floats(domain)
        scaling = fit_scaling(X, recipe, progress)
        return scaling(X, progress), scaling

    return reused(("preprocessed", recipe), [domain.X], compute)


def preprocessed_together(
    domains: Sequence[Domain], recipe: str, progress: Progress
) -> list[tuple[np.ndarray, Scaling]]:
    """``domains`` ends with the target, which most shared recipes are not fitted on."""
    if recipe not in RECIPES or not (RECIPES[recipe].shared or RECIPES[recipe].one_unit):
        return [preprocessed(domain, recipe, progress) for domain in domains]

    def compute() -> list[tuple[np.ndarray, Scaling]]:
        data = [floats(domain) for domain in domains]
        scalings = fit_scalings(data, recipe, progress)
        return [(scaling(X, progress), scaling) for X, scaling in zip(data, scalings, strict=True)]

    if RECIPES[recipe].one_unit:
        return compute()
    return reused(("preprocessed together", recipe), [domain.X for domain in domains], compute)


def aligned_domains(experiment: Experiment, progress: Progress) -> tuple[Sequence[Domain], list[str]]:
    """With the same columns, and notes on how they were matched."""
    given, found = experiment.domains, []
    if experiment.settings.predicts_numbers:
        given, found = with_named_quantity(given)
    aligned, notes = reused("aligned", given, lambda: align(given, progress))
    check_widths(aligned)
    return aligned, [*found, *notes]


def _automatic(
    task: Task, whole: Sequence[Domain], in_play: Sequence[Domain], is_sparse: bool
) -> tuple[str, Sequence[str]]:
    """The preprocessing, with notes on why."""
    if is_sparse:  # a z-score would make a rare word as loud as any
        narrow = fullest_columns(in_play)[0]
        return "unit" if RECIPES[_automatic(task, narrow, narrow, False)[0]].shared else "unit-centre", ()
    if task.has_classes:
        return safe_recipe(choose_recipe(whole), in_play)
    # Scaling each domain alone would erase a true change in the label's mean, unasked.
    return "none" if choose_recipe(whole) == "none" else "standard", ()


def prepare(experiment: Experiment, method: Method, progress: Progress, *, named: bool = False) -> Prepared:
    """With ``named``, each column of the problem is one of the data's, however wide that is."""
    settings = experiment.settings
    experiment.check()
    task = settings.task_kind
    if refusal := task.refusal(method, settings.method_title):
        raise refusal
    aligned, notes = aligned_domains(experiment, progress)
    rows = _rows_in_play(experiment)
    sizes, is_sparse = [len(kept) for kept in rows], stays_sparse(aligned, sum(map(len, rows)))
    if is_sparse and named:
        (aligned, note), is_sparse = fullest_columns(aligned), False
        notes.append(note)
    domains, width = [*aligned[:-1], with_labels(aligned[-1], experiment.labels)], aligned[0].X.shape[1]
    directions = settings.pca if 0 < settings.pca < width else DIRECTIONS
    check_memory(method, sizes, *((directions, 0) if is_sparse else (width, settings.pca)))
    domains = [take_rows(domain, kept) for domain, kept in zip(domains, rows, strict=True)]

    recipe, wide, reasons = settings.preprocess, None, ()
    if Needs.of(method).chooses and task.has_classes:
        suited, wide = recommended_recipe(aligned)
        recipe = suited if recipe == "auto" else recipe
    if recipe == "auto":
        parts = [part for domain in domains for part in (domain.X, domain.y)]
        recipe, reasons = reused(
            ("recipe", task), parts, lambda: _automatic(task, aligned, domains, is_sparse)
        )
    notes += reasons
    mends = isinstance(method, OutputCorrection) or (Needs.of(method).chooses and recipe == "standard")
    may_restore = mends and settings.preprocess == "auto"
    restored = unit_changes(domains) if may_restore or recipe == "units" else {}
    recipe = "units" if restored else recipe
    if is_sparse:
        data, scaling, reduction = reused(
            ("sparse", recipe, directions),
            [domain.X for domain in domains],
            lambda: reduced_sparse(domains, recipe, directions, progress),
        )
        data = list(data)
        notes.append(f"The {width:,} sparse features are reduced to {data[0].shape[1]} principal directions.")
    else:
        scaled = preprocessed_together(domains, recipe, progress)
        data, scaling, reduction = [X for X, _ in scaled], scaled[-1][1], Affine()
        if restored:
            scaling = restoring(scaling, restored)
            data[-1] = scaling(floats(domains[-1]), progress)
        if 0 < settings.pca < width:
            reduction = Affine(principal(data, settings.pca, progress).basis)
            data = [reduction(X) for X in data]

    labels = task.labels(domains)
    classes, truth, values = labels.classes, labels.codes, labels.values
    training, tested = _training_and_test_rows(experiment, rows, truth)
    visible = [np.where(mask, codes, UNLABELLED) for mask, codes in zip(training, truth, strict=True)]
    notes = (*notes, *task.notes(labels, domains))
    if settings.pca and reduction.matrix is None:
        notes = (*notes, f"PCA to {settings.pca} is skipped, as there are {data[0].shape[1]} features.")
    if (settings.source_per_class or experiment.split) and not Needs.of(method).uses_unsampled_rows:
        for index, mask in enumerate(training[:-1]):
            if mask.any() and not mask.all():
                for parts in filter(None, (data, visible, truth, values, rows)):
                    parts[index] = parts[index][mask]

    names = [domain.name for domain in domains]
    problem = Problem(
        data[:-1], visible[:-1], data[-1], visible[-1], names[:-1], names[-1], seed=settings.seed, _wide=wide
    )
    problem = _with_ids(problem, aligned, rows)
    if values is not None:
        known = [
            np.where(codes == UNLABELLED, np.nan, own) for codes, own in zip(visible, values, strict=True)
        ]
        problem = replace(problem, source_values=known[:-1], target_values=known[-1])
    features = domains[-1].feature_names
    encoding = next(filter(None, (domain.provenance.encoding for domain in reversed(domains))), None)
    return Prepared(
        experiment,
        problem,
        rows,
        classes,
        truth,
        tested,
        recipe,
        scaling,
        reduction,
        features,
        notes,
        encoding,
        aligned,
        values,
        is_sparse,
        restored,
    )


def _with_ids(problem: Problem, domains: Sequence[Domain], rows: Sequence[np.ndarray]) -> Problem:
    *sources, target = (
        None if domain.row_names is None else np.asarray(domain.row_names, object)[kept].tolist()
        for domain, kept in zip(domains, rows, strict=True)
    )
    return replace(problem, source_ids=sources, target_ids=target)


def _rows_in_play(experiment: Experiment) -> list[np.ndarray]:
    settings, domains = experiment.settings, experiment.domains
    rng = np.random.default_rng([settings.seed, 0])
    excluded = experiment.excluded or [frozenset[int]()] * len(domains)
    rows = []
    for domain, left_out in zip(domains, excluded, strict=True):
        rows.append(rows_in_play(domain.X.shape[0], left_out, settings.max_rows, rng))
        if not len(rows[-1]):
            raise ShiftlensError(f"Every row of {domain.name} is excluded.")
    return rows


def _training_and_test_rows(
    experiment: Experiment, rows: Sequence[np.ndarray], truth: Sequence[np.ndarray]
) -> tuple[list[np.ndarray], np.ndarray]:
    """A mask of the training rows of each domain, and one of the target's test rows."""
    settings, split = experiment.settings, experiment.split
    training = [codes != UNLABELLED for codes in truth]
    tested = training[-1].copy()
    if split is not None:
        for mask, kept, chosen in zip(training, rows, [*split.source_train, split.target_train], strict=True):
            mask &= np.isin(kept, chosen)
        if split.target_test is not None:
            tested &= np.isin(rows[-1], split.target_test)
    else:
        rng = np.random.default_rng([settings.seed, 1])
        counts = [settings.source_per_class or "all"] * len(experiment.sources) + [settings.target_per_class]
        for mask, codes, count in zip(training, truth, counts, strict=True):
            if count != "all":
                mask &= np.isin(np.arange(len(codes)), per_class(codes, int(count), rng))
    training[-1] |= np.isin(rows[-1], list(experiment.labels))
    return training, tested & ~training[-1]
