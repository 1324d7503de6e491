"""The tasks of the table in docs/recommend.md that come from the papers' kind of feature files."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import ndimage
from sklearn import datasets

from shiftlens.solvers import Domain, load_domains

_SHARED = {
    "Office": ("surf", "googlenet", "decaf", "vgg", "dinov2"),
    "Digits": ("usps", "mnist"),
    "8 × 8 digits": ("8 × 8",),
    "Reuters": ("orgs",),
    "Reviews": ("books", "kitchen"),
    "Gas": ("gas ",),
    "Wine": ("wine",),
    "Breast cancer": ("cancer",),
    "penguins-island": ("penguins",),
}


@dataclass(frozen=True)
class Task:
    group: str
    name: str
    source: Domain
    target: Domain

    @property
    def data_set(self) -> str:
        """Tasks that share rows, or the pictures behind them, are left out together."""
        words = f"{self.group} {self.name}".lower()
        return next((name for name, marks in _SHARED.items() if any(m in words for m in marks)), self.group)


def rows_of(domain: Domain, rows: np.ndarray) -> Domain:
    return Domain(domain.name, domain.X[rows], domain.y[rows], feature_names=domain.feature_names)


def skewed(domain: Domain, classes: int, others: float, seed: int) -> Domain:
    """Every row of some random classes, and the share ``others`` of the rest."""
    rng = np.random.default_rng(seed)
    kept = np.isin(domain.y, rng.choice(np.unique(domain.y), classes, replace=False))
    return rows_of(domain, np.flatnonzero(kept | (rng.random(len(kept)) < others)))


def halves(domain: Domain) -> tuple[Domain, Domain]:
    order = np.random.default_rng(0).permutation(len(domain.y))
    return rows_of(domain, order[::2]), rows_of(domain, order[1::2])


def _pairs(group: str, domains: dict[str, Domain]) -> Iterator[Task]:
    for a, b in itertools.permutations(domains, 2):
        yield Task(group, f"{a} → {b}", domains[a], domains[b])


def feature_tasks(data: Path) -> Iterator[Task]:
    def named(pattern: str, **files: str) -> dict[str, Domain]:
        return {name: load_domains(data / pattern.format(file))[0] for name, file in files.items()}

    surf = named("office-caltech-surf/{}_SURF_L10.mat", A="amazon", C="Caltech10", D="dslr", W="webcam")
    googlenet = named("office-caltech-googlenet/{}.mat", A="amazon", D="dslr", W="webcam")
    decaf = named("office-caltech-decaf6/{}_decaf.mat", D="dslr", W="webcam")
    reviews = named("amazon-reviews/{}_400.mat", books="books", dvd="dvd")
    words = named("amazon-reviews/{}_train.svmlight", books="books", kitchen="kitchen")
    wine = named("wine-quality/winequality-{}.csv", red="red", white="white")
    gas = {  # the first column is the concentration, which is no sensor reading
        name: Domain(name, batch.X[:, 1:], batch.y)
        for name, batch in named("gas-drift/{}.dat", batch1="batch1", batch4="batch4").items()
    }
    digits = dict(zip(("USPS", "MNIST"), load_domains(data / "usps-mnist/USPS_vs_MNIST.mat"), strict=True))
    reuters = dict(zip(("orgs", "people"), load_domains(data / "reuters/org_vs_people_1.mat"), strict=True))

    yield from _pairs("SURF", surf)
    yield from _pairs("GoogLeNet", googlenet)
    yield from _pairs("Digits", digits)
    yield from _pairs("Reuters", reuters)
    yield from _pairs("Reviews, 400 words", reviews)
    yield from _pairs("Gas drift", gas)
    yield from _pairs("Wine", wine)
    yield Task("Skewed", "SURF C → 3 classes of A", surf["C"], skewed(surf["A"], 3, 0, 0))
    yield Task("Skewed", "SURF A → 3 classes of C", surf["A"], skewed(surf["C"], 3, 0, 1))
    yield Task("Skewed", "GoogLeNet A → 3 classes of W", googlenet["A"], skewed(googlenet["W"], 3, 0, 9))
    yield Task("Skewed", "books → dvd, 5 to 1", reviews["books"], skewed(reviews["dvd"], 1, 0.2, 11))
    yield Task("No shift", "SURF A", *halves(surf["A"]))
    yield Task("No shift", "MNIST", *halves(digits["MNIST"]))
    yield Task("No shift", "red wine", *halves(wine["red"]))

    yield from _pairs("DeCAF6", decaf)
    yield from _pairs("Reviews, 5,000 words", words)
    office31 = load_domains(data / "office31-surf-partial/data_amazon.mat")[0]
    yield Task("No shift", "Office-31 SURF A", *halves(office31))
    yield Task("Skewed", "DeCAF6 D → 3 classes of W", decaf["D"], skewed(decaf["W"], 3, 0, 30))
    yield Task("Skewed", "orgs → people, 4 to 1", reuters["orgs"], skewed(reuters["people"], 1, 0.25, 31))
    yield Task("Skewed", "SURF C → mostly 3 of W", surf["C"], skewed(surf["W"], 3, 0.2, 32))
    yield Task("Skewed", "gas batch1 → 3 classes of batch4", gas["batch1"], skewed(gas["batch4"], 3, 0, 45))
    yield Task("Skewed", "gas batch4 → 3 classes of batch1", gas["batch4"], skewed(gas["batch1"], 3, 0, 2))
    yield from _bundled_tasks()

    vgg = load_domains(next(data.glob("layouts/*VGG-M*.mat")))[0]
    good = {name: Domain(name, domain.X, domain.y >= 6) for name, domain in wine.items()}
    yield from [
        *_pairs("Gas drift with concentration", named("gas-drift/{}.dat", batch1="batch1", batch4="batch4")),
        *_pairs("Wine, good or not", good),
        Task("Skewed", "SURF W → 4 classes of C", surf["W"], skewed(surf["C"], 4, 0, 40)),
        Task("Skewed", "SURF A → 2 classes of W", surf["A"], skewed(surf["W"], 2, 0, 41)),
        Task("Skewed", "USPS → 4 classes of MNIST", digits["USPS"], skewed(digits["MNIST"], 4, 0, 42)),
        Task("Skewed", "GoogLeNet W → mostly 2 of A", googlenet["W"], skewed(googlenet["A"], 2, 0.1, 43)),
        Task("Skewed", "kitchen → books, 3 to 1", words["kitchen"], skewed(words["books"], 1, 1 / 3, 44)),
        Task("No shift", "VGG-M D", *halves(vgg)),
        Task("No shift", "Reuters orgs", *halves(reuters["orgs"])),
        Task("No shift", "kitchen reviews", *halves(words["kitchen"])),
        Task("No shift", "gas batch1", *halves(gas["batch1"])),
        Task("No shift", "iris", *halves(Domain("iris", *datasets.load_iris(return_X_y=True)))),
    ]


def _bundled_tasks() -> Iterator[Task]:
    """From the small data sets that come with scikit-learn."""
    first, second = halves(Domain("digits", *datasets.load_digits(return_X_y=True)))
    turned = ndimage.rotate(second.X.reshape(-1, 8, 8), 20, (1, 2), reshape=False, order=1).reshape(-1, 64)
    yield Task("8 × 8 digits", "turned by 20°", first, Domain("turned", turned, second.y))
    yield Task("Skewed", "8 × 8 digits → 3 classes", first, skewed(second, 3, 0, 33))

    cancer = Domain("breast cancer", *datasets.load_breast_cancer(return_X_y=True))
    first, second = halves(cancer)
    gains = np.random.default_rng(0).uniform(0.7, 1.5, cancer.X.shape[1])
    smooth = cancer.X[:, 4] < np.median(cancer.X[:, 4])
    by_smoothness = (rows_of(cancer, np.flatnonzero(side)) for side in (smooth, ~smooth))
    yield Task("Breast cancer", "columns rescaled", first, Domain("rescaled", second.X * gains, second.y))
    yield Task("Breast cancer", "split by smoothness", next(by_smoothness), next(by_smoothness))
    yield Task("No shift", "breast cancer", first, second)
