"""The solvers beside their baselines."""

import itertools
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from shiftlens.solvers import GFK, RDALR, Domain, load_domains, recommend, run_experiment
from shiftlens.solvers._core import Update, silent
from shiftlens.solvers._measures import rod
from shiftlens.solvers._pipeline import Experiment, Settings, Tracer, preview, run
from shiftlens.solvers._pipeline.preparation import preprocessed
from shiftlens.solvers._views import Preview, watch

from . import loading, plain
from .measuring import documents, forest_seconds, peak_gigabytes, product_rate, seconds, surf_path, synthetic


def _surf(name: str) -> np.ndarray:
    return preprocessed(load_domains(surf_path(name))[0], "histogram", silent)[0]


def _beside(ours: float, baseline: float, name: str) -> str:
    return f"{ours:.3g} s against {baseline:.3g} s for {name}: {baseline / ours:.3g} times as fast"


def _peak() -> str:
    return f"peak memory {peak_gigabytes():.2f} GB"


def _time_rdalr(
    S: np.ndarray | list[np.ndarray],
    T: np.ndarray,
    repeats: int,
    clock: Callable[[], float] = time.perf_counter,
) -> tuple[float, float, RDALR]:
    """The whole fit, one iteration, and the fitted method."""
    model, laps = RDALR(), []

    def lap(update: Update) -> None:
        if update.stage == "Iterating":
            laps.append(clock())
        else:
            laps.clear()

    total = seconds(lambda: model.fit_transform(S, T, lap), repeats)
    return total, (laps[-1] - laps[0]) / model.n_iter_, model


def _rate_rdalr(S: np.ndarray, T: np.ndarray, repeats: int) -> tuple[float, float, str]:
    """The whole fit, one iteration, and a line on both."""
    total, each, model = _time_rdalr(S, T, repeats)
    peak = _peak()
    # Counted: the two products that no iteration can avoid, B S' and W S, in reduced coordinates.
    operations = 4 * len(S) * min(S.shape[1], len(S) + len(T)) * min(S.shape)
    rate = product_rate()
    share = f"{operations / each / rate:.0%} of the {rate / 1e9:.0f} GFLOP/s product rate"
    return (
        total,
        each,
        f"{model.n_iter_} iterations ({model.stop_reason_}) of {1e3 * each:.3g} ms, {share}; {peak}",
    )


def _against_printed(S: np.ndarray, T: np.ndarray, repeats: int) -> Iterator[str]:
    total, each, line = _rate_rdalr(S, T, repeats)
    ours_used = seconds(lambda: RDALR().fit_transform(S, T), repeats, time.process_time)
    scale, started, used = np.sqrt(np.mean(np.sum(T**2, 1))), time.perf_counter(), time.process_time()
    iterations = plain.printed_rdalr(S.T / scale, T.T / scale)
    printed, used = time.perf_counter() - started, time.process_time() - used
    yield _beside(total, printed, "Algorithm 1 as printed")
    yield f"in processor time, {_beside(ours_used, used, 'the same')}"
    yield line
    slower = printed / iterations / each
    yield f"as printed: {iterations} iterations of {1e3 * slower * each:.3g} ms, {slower:.3g} times ours"


def rdalr_paper_size() -> Iterator[str]:
    rng = np.random.default_rng(0)
    yield from _against_printed(
        rng.permutation(_surf("amazon"))[:248], rng.permutation(_surf("webcam"))[:93], 61
    )


def rdalr_caltech() -> Iterator[str]:
    yield from _against_printed(_surf("Caltech10"), _surf("amazon"), 7)
    (source,), (target,) = (load_domains(surf_path(name)) for name in ("Caltech10", "amazon"))
    yield f"1-NN labels {run_experiment(source, target, 'rdalr').accuracy:.1%} right"


def rdalr_two_sources() -> Iterator[str]:
    for names in (("amazon", "Caltech10", "webcam"), ("dslr", "webcam", "amazon")):
        *sources, target = map(_surf, names)
        with threadpool_limits(1):
            laps = [
                [_time_rdalr(S, target, 1, time.process_time)[1] for S in (sources, *sources)]
                for _ in range(3)
            ]
        both, *alone = np.median(laps, axis=0)
        yield (
            f"{names[0]} + {names[1]} -> {names[2]}: {1e3 * both:.3g} ms an iteration, "
            f"{both / sum(alone):.2f} times the {1e3 * sum(alone):.3g} ms of the two alone"
        )
    yield _peak()


def rdalr_preview() -> Iterator[str]:
    (source,), (target,) = (load_domains(surf_path(name)) for name in ("Caltech10", "amazon"))
    earlier = watch(Experiment((source,), target, Settings("rdalr")), "class-map", previews=True)
    alpha = 10 ** (5 / 200) * earlier.result.fit.chosen["alpha"]  # one step of the slider
    moved, times, scenes = (
        Experiment((source,), target, Settings("rdalr", parameters={"alpha": alpha})),
        [],
        {},
    )

    def note(update: Update) -> None:
        if isinstance(update.detail, Preview):
            times.append(time.perf_counter() - started)

    for _ in range(5):
        started = time.perf_counter()
        scenes["final"] = watch(moved, "class-map", note, earlier=earlier)
    drawn = seconds(lambda: scenes.update(fresh=watch(moved, "class-map")), 5)
    solved, ours = seconds(partial(run, moved), 5), float(np.median(times))
    yield f"{ours:.3g} s with its plot: {ours / solved:.2f} of a fresh solve's {solved:.3g} s"
    yield f"{ours / drawn:.2f} of the {drawn:.3g} s of one that is watched; {_peak()}"
    results = {"preview": preview(earlier.result, moved.settings, silent), "old result": earlier.result}
    fresh = scenes["fresh"].result
    for name, result in (results | {"final result": scenes["final"].result}).items():
        gap = np.linalg.norm(result.adapted.sources[0] - fresh.adapted.sources[0])
        yield (
            f"the {name} lies {gap / np.linalg.norm(fresh.adapted.sources[0]):.1%} from the fresh one; "
            f"1-NN {result.predictions.scores.accuracy:.1%} against {fresh.predictions.scores.accuracy:.1%}"
        )


def rdalr_trace() -> Iterator[str]:
    """In processor time, which other work on the machine disturbs least."""
    (source,), (target,) = (load_domains(surf_path(name)) for name in ("Caltech10", "amazon"))
    experiment, laps = Experiment((source,), target, Settings("rdalr")), []
    for _ in range(9):
        tracer = Tracer(silent)
        works = (partial(run, experiment), partial(run, experiment, tracer), tracer.finish)
        laps.append([seconds(work, clock=time.process_time) for work in works])
    alone, traced, scoring = np.median(laps, axis=0)
    yield f"the run takes {traced:.3g} s against {alone:.3g} s: {traced / alone - 1:+.1%}"
    yield f"scoring its iterations afterwards takes {scoring:.3g} s; {_peak()}"


def rdalr_wide() -> Iterator[str]:
    total, _, line = _rate_rdalr(synthetic(2560, 5000, 0)[0], synthetic(1280, 5000, 1)[0], 1)
    yield f"{total:.3g} s; {line}"


def rdalr_tall() -> Iterator[str]:
    totals = []
    for rows in (5_000, 50_000):
        total, _, line = _rate_rdalr(synthetic(rows, 256, 0)[0], synthetic(rows, 256, 1)[0], 3)
        totals.append(total)
        yield f"{rows:,} rows a domain: {total:.3g} s; {line}"
    yield f"ten times the rows take {totals[1] / totals[0]:.3g} times the time"


def gfk_fixed_d() -> Iterator[str]:
    from skada import SubspaceAlignmentAdapter

    S, T = _surf("Caltech10"), _surf("amazon")
    ours, peak = seconds(lambda: GFK(20).fit_transform(S, T), 21), _peak()
    X, domains = np.concatenate([S, T]), np.repeat([1, -2], [len(S), len(T)])
    theirs = seconds(lambda: SubspaceAlignmentAdapter(20).fit_transform(X, sample_domain=domains), 21)
    yield f"{_beside(ours, theirs, 'subspace alignment in skada')}; {peak}"


def gfk_automatic_d() -> Iterator[str]:
    S, T = _surf("Caltech10"), _surf("amazon")
    ours, peak = seconds(lambda: GFK().fit_transform(S, T), 11), _peak()
    baseline = seconds(lambda: plain.full_svds([[S], [T], [S, T]]), 5)
    yield f"{_beside(ours, baseline, 'three full SVDs')}; {peak}"


def rod_matrix() -> Iterator[str]:
    domains = [Domain(name, _surf(name)) for name in ("amazon", "Caltech10", "dslr", "webcam")]
    ours, peak = seconds(lambda: rod.rod_matrix(domains), 7), _peak()
    sets = [parts for size in (1, 2) for parts in itertools.combinations([d.X for d in domains], size)]
    yield f"{_beside(ours, seconds(lambda: plain.full_svds(sets), 3), 'ten full SVDs')}; {peak}"


def gfk_large() -> Iterator[str]:
    S, T = synthetic(100_000, 2048, 0)[0], synthetic(100_000, 2048, 1)[0]
    ours, peak = seconds(lambda: GFK().fit_transform(S, T), 3), peak_gigabytes()
    products = seconds(lambda: (S.T @ S, T.T @ T), 3)
    yield f"{ours:.3g} s, {ours / products:.2f} times the {products:.3g} s of one X'X a domain"
    yield f"peak memory {peak:.2f} GB, {peak * 1e9 / (S.nbytes + T.nbytes):.2f} times the input"


def _recommend_beside_a_forest(source: Domain, target: np.ndarray, repeats: int = 1) -> str:
    pairs = [
        (forest_seconds(source, target), seconds(partial(recommend, source, target))) for _ in range(repeats)
    ]
    forest, ours = np.median(pairs, axis=0)
    return f"{ours:.3g} s, {ours / forest:.2g} times the {forest:.3g} s of a default random forest; {_peak()}"


def recommending() -> Iterator[str]:
    (source,), (target,) = (load_domains(surf_path(name)) for name in ("Caltech10", "amazon"))
    yield f"Caltech -> Amazon: {_recommend_beside_a_forest(source, target.X, 5)}"
    for rows, width, repeats in ((1_000, 800, 3), (3_000, 128, 3), (10_000, 800, 1)):
        (S, labels), (T, _) = (synthetic(rows, width, domain) for domain in range(2))
        line = _recommend_beside_a_forest(Domain("source", S.astype(float), labels), T.astype(float), repeats)
        yield f"{rows:,} x {width} a domain: {line}"


def many_classes() -> Iterator[str]:
    (S, _), (T, _) = (synthetic(5_000, 128, domain) for domain in range(2))
    centres = np.random.default_rng(0).standard_normal((1000, 128))
    for name, work in (
        ("Adapt", lambda *pair: watch(Experiment(*pair, Settings("rdalr")), "class-map")),
        ("Recommend", recommend),
    ):
        few, many = (
            seconds(partial(work, (Domain("source", S + centres[y], y),), Domain("target", T + centres[y])))
            for y in (np.arange(5_000) % classes for classes in (10, 1000))
        )
        yield f"{name}, 1,000 classes: {many:.3g} s, {many / few:.2g} times the {few:.3g} s of 10; {_peak()}"


def csv() -> Iterator[str]:
    for row in loading.measure():
        ratio = row["ours"] / row["baseline"]
        yield f"{row['work']}: {row['ours']:.3g} s, {ratio:.2f} times {row['baseline_name']}"
    yield _peak()


def wide_sparse() -> Iterator[str]:
    source, target = (documents(5_000, 200_000, domain) for domain in range(2))
    started = time.perf_counter()
    result = run_experiment([source], target, "gfk")
    scores = f"accuracy {result.baseline_accuracy:.1%} to {result.accuracy:.1%}"
    yield f"GFK: {time.perf_counter() - started:.3g} s, {scores}; {_peak()}"
    started = time.perf_counter()
    right = np.mean(recommend([source], target.X).predictions == target.y)
    yield f"Recommend: {time.perf_counter() - started:.3g} s, accuracy {right:.1%}; {_peak()}"
