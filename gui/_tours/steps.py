"""What each step of a tour says, runs and draws."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from ...solvers._core import Chart, Domain
from ...solvers._examples import ExampleInput
from ...solvers._measures import rod_matrix
from ...solvers._methods import AS_PRINTED
from ...solvers._pipeline import Result, main_score
from ...solvers._project import Document, ViewSettings
from ...solvers._review import verdict
from ...solvers._views import (
    SCORE,
    Moment,
    Scene,
    Stage,
    coupling_page,
    scored_pages,
    stage_chart,
    trace_charts,
    trace_so_far,
    with_turn,
)

Draw = Callable[[Scene, Moment | None], Chart | None]


def _before_and_after(result: Result) -> tuple[str, str]:
    said = verdict(result)
    return said.figure, f"{said.subject}."


def _before(result: Result) -> tuple[str, str]:
    return f"{main_score(result.baseline):.1%}", "Accuracy on the target, with no adaptation."


def _rank(result: Result) -> tuple[str, str]:
    rank = result.fitted.history[-1].statistics["rank"]
    return f"Rank {rank:g}", f"Of Z, at the end. It could be up to {result.adapted.target.shape[1]}."


@dataclass(frozen=True)
class Step:
    title: str
    text: str
    example: str
    draw: Draw
    slider: str = ""
    """A name that a sweep takes. Without one, the step has the timeline."""
    formula: str | None = None
    """The key of one in the method's workings."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    knobs: Mapping[str, float] = field(default_factory=dict)
    sources: Sequence[int] = ()
    """In place of the example's."""
    projection: str = "pca"
    score: Callable[[Result], tuple[str, str]] = _before_and_after
    """The figure in large type, and what it is."""

    def opened(self) -> tuple[Document, dict[Any, Sequence[Domain]]]:
        origin = ExampleInput.of(self.example, (), **self.knobs)
        domains = origin.make()
        document = Document.of_example(origin, domains).with_settings(**self.settings)
        if self.sources:
            document = document.with_roles(self.sources, document.in_use()[-1])
        return document, {origin: domains}


def _plot(stage: Stage, colouring: str, scene: Scene, moment: Moment | None) -> Chart:
    return stage_chart(scene, stage, ViewSettings(colouring=colouring), moment=moment)


def _subspaces(scene: Scene, moment: Moment | None) -> Chart:
    chart = stage_chart(scene, "before", ViewSettings(colouring="domain"), moment=moment)
    return replace(chart, caption="")


def _turn(colouring: str, scene: Scene, moment: Moment | None) -> Chart:
    return with_turn(stage_chart(scene, "after", ViewSettings(colouring=colouring), moment=moment), scene)


def _z(scene: Scene, moment: Moment | None) -> Chart | None:
    return scene.coupling and coupling_page(scene.coupling, scene.samples).charts[0]


def _curve(key: str, scene: Scene, moment: Moment | None) -> Chart | None:
    return trace_charts(trace_so_far(scene.whole or scene)).get(key)


def _paged(page: int, chart: int, scene: Scene, moment: Moment | None) -> Chart | None:
    pages = scored_pages(scene.whole or scene)
    return pages[page].charts[chart] if pages else None


def _rod_terms(scene: Scene, moment: Moment | None) -> Chart:
    names = scene.samples.domain_names
    terms = rod_matrix(list(map(Domain, names, scene.backdrop.parts)), 5).terms_charts(1, 0)[-1]
    return replace(terms, title=terms.title.removeprefix("= "))


def _gfk(d: int) -> dict[str, Any]:
    return {"method": "gfk", "parameters": {"n_components": d}}


_on_toy = partial(Step, example="rdalr-toy", sources=(0,))
_RDALR = (
    _on_toy(
        "A model meets a shift",
        "The circles are a labelled source, turned about the origin away from the target's squares. The "
        "tint is what a classifier of the source predicts, and it is wrong for much of the target.",
        draw=partial(_plot, "before", "class"),
        slider="example.shift",
        score=_before,
    ),
    _on_toy(
        "Turn the source",
        "RDALR looks for a turn W after which the target T can rebuild the source S. It uses no "
        "labels, and as a turn keeps all distances, the classes keep their shape.",
        draw=partial(_turn, "class"),
        formula="goal",
    ),
    Step(
        "Rebuild it from few patterns",
        "Z says which target rows rebuild each source row, and its rank has a price. Here each class has a "
        "plane of its own, so the cheapest Z has three blocks: each row is rebuilt from its own class.",
        "class-planes",
        _z,
        formula="F",
        score=_rank,
    ),
    _on_toy(
        "Set the strays aside",
        "What the target cannot rebuild cheaply goes into E, drawn as arrows. E is charged by the length of "
        "each row's error, so it takes a few rows' errors whole and leaves the rest near zero.",
        draw=partial(_turn, "outlier"),
        slider="example.outliers",
        formula="E",
    ),
    _on_toy(
        "α is the price of an outlier",
        "Lower α, and E swallows more of every row until the source collapses into the origin. Raise it, "
        "and E vanishes, so the strays stay where they are.",
        draw=partial(_turn, "class"),
        slider="alpha",
        formula="goal",
    ),
    _on_toy(
        "Solve by raising a penalty",
        "The solver lets WS = TZ + E be broken at first, and raises the price μ of the gap by a factor ρ "
        "until none is left. A larger ρ ends sooner, and leaves W less time to find its way.",
        draw=partial(_curve, "residuals"),
        slider="rho",
        formula="",
    ),
    _on_toy(
        "The solver cannot see accuracy",
        "These scores come from target labels that RDALR never gets, so nothing makes them rise at every "
        "step. If you keep the best iteration by this curve, its score flatters.",
        draw=partial(_curve, SCORE),
    ),
    _on_toy(
        "The start matters",
        "Algorithm 1 as printed starts from Z = E = 0 and a tiny μ, so W is thrown about and freezes where "
        "it happens to be. It still converges, as that only means that the equation holds.",
        draw=partial(_turn, "class"),
        settings={"parameters": AS_PRINTED},
        formula="W",
    ),
    Step(
        "Where it fails: a move",
        "W can only turn about the origin, so a source that was moved cannot be brought home. It swings the "
        "source as near as it can, and the classes land beside the target's.",
        "failures",
        partial(_turn, "class"),
        slider="example.distance",
        sources=(1,),
    ),
    Step(
        "Where it fails: past 90°",
        "RDALR takes the nearer way onto the target, and past 90° that swaps the classes. The clouds then "
        "match perfectly and nearly every prediction is wrong, which only labels can reveal.",
        "failures",
        partial(_turn, "class"),
        slider="example.shift",
    ),
)
_GFK = (
    Step(
        "Each domain has a subspace",
        "Source and target each lie near a plane, and the planes are tilted against each other. A "
        "classifier that trusts either plane alone sees the other domain askew.",
        "tilted-planes",
        _subspaces,
        slider="example.shift",
        formula="subspaces",
        score=_before,
        projection="space",
    ),
    Step(
        "The flow between them",
        "The geodesic is the shortest way to tilt one subspace onto the other. Each t gives a subspace Φ(t) "
        "on that way, from the source's at 0 to the target's at 1.",
        "tilted-planes",
        _subspaces,
        formula="flow",
        projection="space",
    ),
    Step(
        "Principal angles",
        "In many dimensions the two subspaces' directions pair up, and each pair turns in a plane of its "
        "own. At 0° the domains share a direction, and at 90° one has a direction that the other lacks.",
        "subspace-shift",
        partial(_paged, 0, 0),
        slider="example.shift",
        formula="angles",
        settings=_gfk(5),
        knobs={"outliers": 0},
    ),
    Step(
        "What the kernel stretches",
        "Adding up all subspaces on the way gives one matrix G, which turns a circle into this ellipse. It "
        "keeps the direction halfway between the domains, and damps the one in which they differ.",
        "failures",
        _subspaces,
        knobs={"shift": 50},
        slider="example.shift",
        formula="",
        settings=_gfk(1),
        projection="space",
    ),
    Step(
        "No t has to be chosen",
        "On these digits each single subspace gives another accuracy, and without target labels you could "
        "not tell which is best. The kernel uses them all at once, which spares you the worst, though it "
        "need not match the best.",
        "digits",
        partial(_paged, 0, -1),
        slider="n_components",
        formula="goal",
    ),
    Step(
        "Choosing d without labels",
        "The disagreement (SDM) says how far each domain's subspace is from that of both together, and GFK "
        "takes the first d at which it nears 1. Compare that choice with the accuracy, which it never sees.",
        "digits",
        partial(_paged, -1, 0),
        slider="n_components",
    ),
    Step(
        "Choosing a source",
        "The rank of domain (ROD) multiplies each angle by how much the domains' spreads differ along that "
        "pair. Their mean needs no labels, and is meant to be lowest for the source that adapts best.",
        "graded-domains",
        _rod_terms,
        slider="example.shift",
        settings=_gfk(5),
    ),
    Step(
        "Where it fails",
        "GFK gives both domains the same map, so it can reweight directions but never turn one domain onto "
        "the other. Here the classes have changed sides, and they still have after it.",
        "failures",
        partial(_plot, "after", "class"),
        slider="example.shift",
        settings=_gfk(1),
    ),
)
TOURS = {"RDALR": _RDALR, "GFK": _GFK}
