"""The papers' experimental protocols, as data that can be edited."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from .._core import ShiftlensError
from .._methods import AUTO, Choice, Number, method_entry
from .._pipeline import Settings

TASKS = {
    "pairs": "Every ordered pair",
    "paper": "The paper's columns",
    "rest": "Each from all the others",
    "last": "The sources to the target",
}
METRICS = {"overall": "accuracy", "class-mean": "per-class mean accuracy"}
NUMBER_METRICS = {"rmse": "RMSE", "mae": "MAE", "r2": "R²"}
OPEN_METRICS = {
    "h-score": "H-score",
    "known": "known classes' accuracy",
    "auroc": "new classes' AUROC",
}
CLASS_SETS = {"all": "All", "partial": "Target lacks some", "open": "Target has new ones"}
SPREADS = {"error": "standard error", "deviation": "standard deviation"}

Grid = Mapping[str, tuple[Any, ...]]


@dataclass(frozen=True)
class Contender:
    """A row of the table. Its name is a method id, perhaps with parameters: ``rdalr:dictionary=labelled``."""

    name: str
    title: str
    settings: Settings
    grid: Grid
    """The values that cross-validation chooses among. Ties go to the earlier."""
    shortcuts: Mapping[str, Any]
    """Parameters that hold only during cross-validation."""


@dataclass(frozen=True)
class Protocol:
    name: str
    summary: str
    methods: tuple[str, ...]
    """Contenders' names."""
    _: KW_ONLY
    tasks: str = "pairs"
    trials: int = 20
    source_per_class: int | str = AUTO
    """0 takes every row. "auto" is the papers' 8 for DSLR and Webcam, and 20 for any other domain."""
    target_per_class: tuple[int, ...] = (0,)
    """Each count is a column of its own."""
    preprocess: str = AUTO
    pca: int = 0
    classifier: str = "1nn"
    C: tuple[float, ...] = (1.0,)
    """Several values are cross-validated."""
    metric: str = "overall"
    spread: str = "error"
    folds: int = 5
    seed: int = 0
    parameters: Mapping[str, Grid] = field(default_factory=dict)
    """By method id. One value fixes a parameter, and several are cross-validated."""
    shortcuts: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """By method id: values that make cross-validation's fits cheaper, for parameters that nobody has set."""
    split_files: str = ""
    """A folder of published splits, to use in place of random ones."""
    background: str | None = None
    """For average precision: a class that is trained but not scored, or "". None in any other protocol."""
    task: str = "auto"
    """In regression, counts "per class" are of all rows, and "auto" takes the whole source."""
    regressor: str = "ridge"
    classes: str = "all"
    """A key of CLASS_SETS. Each trial draws the classes that the target, or the sources, go without."""
    shared_classes: float = 0.5
    """Unless ``classes`` is "all": the share of the classes that both sides keep."""

    @property
    def predicts_numbers(self) -> bool:
        return self.task == "regression"

    @property
    def metrics(self) -> Mapping[str, str]:
        if self.predicts_numbers:
            return NUMBER_METRICS
        return OPEN_METRICS if self.classes == "open" else METRICS

    @property
    def lower_is_better(self) -> bool:
        return self.metric in ("rmse", "mae")

    def check(self) -> None:
        self._check_classes()
        for name, options in (("tasks", TASKS), ("metric", self.metrics), ("spread", SPREADS)):
            Choice(name, "", "", tuple(options)).check(getattr(self, name))
        for name, least in (("trials", 1), ("folds", 2), ("seed", 0)):
            Number(name, "", "", 0, 0, least=least, integer=True).check(getattr(self, name))
        Number("source_per_class", "", "", 0, 0, least=0, integer=True, auto=True).check(
            self.source_per_class
        )
        if self.predicts_numbers and self.name not in PROTOCOLS:
            raise ShiftlensError(
                f"{self.name} is about classes. For numbers, bench has the protocol regression."
            )
        if not (self.methods and self.target_per_class and self.C):
            raise ShiftlensError("A protocol needs a method, a number of labelled target rows and a C.")
        for count in self.target_per_class:
            Number("target_per_class", "", "", 0, 0, least=0, integer=True).check(count)
        for C in self.C:
            Number("C", "", "", 0, 0).check(C)
        for contender in self.contenders():
            contender.settings.check()

    def _check_classes(self) -> None:
        Choice("classes", "", "", tuple(CLASS_SETS)).check(self.classes)
        if not 0 < self.shared_classes < 1:
            raise ShiftlensError(f"shared_classes must lie between 0 and 1, not {self.shared_classes!r}.")
        if self.classes != "all" and self.predicts_numbers:
            raise ShiftlensError("Labels that are numbers have no classes to leave out.")
        if self.classes != "all" and self.name not in PROTOCOLS:
            raise ShiftlensError(f"{self.name} takes all classes. For fewer, bench has partial and open-set.")

    def contenders(self) -> list[Contender]:
        return [self.contender(name) for name in dict.fromkeys(self.methods)]

    def contender(self, name: str) -> Contender:
        method_id, _, listed = name.partition(":")
        entry = method_entry(method_id)
        assignments = [text for text in listed.split(",") if text]
        own = dict(_parse_assignment(method_id, text) for text in assignments)
        values = {**self.parameters.get(method_id, {}), **own}
        settings = Settings(
            method_id,
            {parameter: options[0] for parameter, options in values.items()},
            self.preprocess,
            self.classifier,
            self.C[0],
            pca=self.pca,
            task=self.task,
            regressor=self.regressor,
        )
        grid = {parameter: options for parameter, options in values.items() if len(options) > 1}
        title = f"{entry.title} ({', '.join(assignments)})" if assignments else entry.title
        shortcuts = {
            key: value for key, value in self.shortcuts.get(method_id, {}).items() if key not in values
        }
        return Contender(name, title, settings, grid, shortcuts)

    def with_parameters(self, assignments: Sequence[str]) -> "Protocol":
        """From texts such as ``gfk.n_components=20`` and ``rdalr.alpha=2/4/8``."""
        parameters = {method_id: dict(values) for method_id, values in self.parameters.items()}
        for text in assignments:
            if "." not in text.partition("=")[0]:
                raise ShiftlensError(f"Write METHOD.NAME=VALUE, such as gfk.n_components=20, not {text!r}.")
            method_id, _, assignment = text.strip().partition(".")
            name, options = _parse_assignment(method_id, assignment)
            parameters.setdefault(method_id, {})[name] = options
        return replace(self, parameters=parameters)

    def assignments(self) -> list[str]:
        """``parameters`` as ``with_parameters`` reads them."""
        return [
            f"{method_id}.{name}={'/'.join(map(str, options))}"
            for method_id, values in self.parameters.items()
            for name, options in values.items()
        ]


def _parse_assignment(method_id: str, text: str) -> tuple[str, tuple[Any, ...]]:
    name, equals, listed = text.partition("=")
    if not equals:
        raise ShiftlensError(f"Write a parameter of {method_id} as NAME=VALUE, not {text!r}.")
    parameter = method_entry(method_id).parameter(name.strip())
    return parameter.name, tuple(parameter.parse(value.strip()) for value in listed.split("/"))


def parse_count(text: str) -> int | str:
    """Source rows a class. What is neither a number nor "all" is left for ``check`` to judge."""
    text = text.strip().lower()
    return int(text) if text.isdecimal() else {"all": 0}.get(text, text)


def parse_numbers(text: str, kind: type[int] | type[float], what: str) -> tuple[Any, ...]:
    """A list such as "5/10/15". Commas and spaces part the numbers too."""
    try:
        return tuple(dict.fromkeys(map(kind, text.replace("/", " ").replace(",", " ").split())))
    except ValueError:
        noun = "whole numbers" if kind is int else "numbers"
        raise ShiftlensError(f"{what} must be {noun} parted by /, not {text!r}.") from None


def _reconstruction(**more: tuple[Any, ...]) -> dict[str, Grid]:
    """NDAR gets every aid that RDALR gets, so that the two differ only in the error term.

    Rows count alike, as in the paper.
    """
    values = {
        "alpha": (4.0, 2.0, 8.0),
        **more,
        "alpha_unit": ("collapse",),
        "start": ("class-means",),
        "output": ("blended",),
    }
    return {"rdalr": {**values, "weights": ("equal",)}, "ndar": values}


_GFK_ROWS = ("sgf", "gfk", "gfk-pls")
_PEER_ROWS = ("source-only", "gfk", "rdalr", "tca", "jda", "meda", "sinkhorn")
_RDALR_ROWS = ("nc", "asvm", "ndar:dictionary=labelled", "rdalr:dictionary=labelled", "ndar", "rdalr")
_RDALR_SINGLE = Protocol(
    "rdalr-single",
    "The RDALR paper's Table 1: one source, 3 labelled target rows a class, a cross-validated RBF SVM.",
    ("target-only", "metric", "itml", "sgf", *_RDALR_ROWS),
    trials=5,
    target_per_class=(3,),
    classifier="rbf-svm",
    C=(8.0, 2.0, 0.5, 0.125, 0.03125),
    metric="class-mean",
    spread="deviation",
    parameters=_reconstruction(),
    shortcuts={
        "rdalr": {"tol": 0.01},
        "ndar": {"tol": 0.01},
        "itml": {"max_iter": 15},
        "metric": {"max_iter": 15},
    },
)

_REGRESSION = Protocol(
    "regression",
    "Labels that are numbers: the whole source, no target labels, ridge.",
    ("source-only", "recentre", "coral", "importance", "gfk", "rdalr"),
    trials=1,
    source_per_class=0,
    metric="rmse",
    task="regression",
)

PROTOCOLS = {
    protocol.name: protocol
    for protocol in (
        Protocol(
            "gfk-unsupervised",
            "The GFK paper's Table 1: a sample of the source, no target labels, 1-NN.",
            ("source-only", "pca", *_GFK_ROWS),
        ),
        Protocol(
            "gfk-semi-supervised",
            "The GFK paper's Table 2: a sample of the source, 3 labelled target rows a class, 1-NN.",
            ("source-only", "target-only", "nc", "metric", *_GFK_ROWS, "gfk-pls-pls"),
            target_per_class=(3,),
        ),
        _RDALR_SINGLE,
        replace(
            _RDALR_SINGLE,
            name="rdalr-multi",
            summary="The RDALR paper's Table 2: as Table 1, with every other domain as a source.",
            methods=("target-only", "sgf", *_RDALR_ROWS),
            tasks="rest",
            parameters=_reconstruction(beta=(0.1, 0.01, 1.0)),
        ),
        replace(
            _RDALR_SINGLE,
            name="rdalr-web",
            summary="The RDALR paper's Bing to Caltech setting: 10 source rows and 5 to 50 labelled target "
            "rows a class, a linear SVM.",
            methods=("target-only", "nc", "asvm", "ndar", "rdalr"),
            tasks="last",
            trials=3,
            source_per_class=10,
            target_per_class=tuple(range(5, 51, 5)),
            classifier="linear-svm",
            C=(0.001, 0.0001, 0.01, 0.125, 8.0),  # on z-scored rows the paper's whole grid is a hard margin
        ),
        Protocol(
            "full",
            "The whole source, no target labels, 1-NN. Nothing is drawn at random, so one trial is enough.",
            ("source-only", "pca", *_GFK_ROWS, "rdalr"),
            trials=1,
            source_per_class=0,
        ),
        Protocol(
            "peers",
            "GFK and RDALR beside TCA, JDA, MEDA and Sinkhorn: the whole source, no target labels, 1-NN.",
            _PEER_ROWS,
            trials=1,
            source_per_class=0,
        ),
        Protocol(
            "partial",
            "The target has half of the source's classes: a sample of the source, no target labels, 1-NN.",
            _PEER_ROWS,
            trials=5,
            classes="partial",
        ),
        Protocol(
            "open-set",
            "Half of the target's classes are new to the source. As large a share of its rows, the least "
            "sure, are called new.",
            _PEER_ROWS,
            trials=5,
            classes="open",
            metric="h-score",
        ),
        _REGRESSION,
        replace(
            _REGRESSION,
            name="regression-labelled",
            summary="Labels that are numbers: the whole source, 10 labelled target rows, ridge.",
            methods=("source-only", "target-only", "nc", "recentre", "slope-bias"),
            trials=10,
            target_per_class=(10,),
        ),
    )
}
