"""The papers' data sets and published figures. Only protocols know them; no method does."""

from dataclasses import dataclass

import numpy as np

from .._core import Classes, Domain, words

_OFFICE = ("amazon", "caltech", "dslr", "webcam")

# Rows, the sum of all counts and the sum of their squares: the same in any file format and row order.
_OFFICE_CALTECH = {
    (958, 152_852, 515_266): "amazon",
    (1123, 251_090, 902_186): "caltech",
    (157, 26_900, 80_062): "dslr",
    (295, 48_033, 146_959): "webcam",
}
_OFFICE_31_ROWS = {"amazon": (2813, 2817), "dslr": (498,), "webcam": (795,)}


@dataclass(frozen=True)
class Identity:
    office: str
    """Which Office or Caltech domain this is, in whatever features; or ""."""
    data_set: str
    """"office-caltech" or "office-31" for the papers' own SURF features; or ""."""

    @property
    def source_per_class(self) -> int:
        return 8 if self.office in ("dslr", "webcam") else 20


def identify(domain: Domain) -> Identity:
    rows, width = domain.X.shape
    named = [word for word in _OFFICE if word in words(domain.name)]
    office = named[0] if len(named) == 1 else ""
    classes = len(Classes.of([domain.y])) if width == 800 and rows < 3000 else 0
    if classes == 10:
        X = domain.X.astype(np.float64)
        if known := _OFFICE_CALTECH.get((rows, X.sum(), (X * X).sum())):
            return Identity(known, "office-caltech")
    if classes == 31 and rows in _OFFICE_31_ROWS.get(office, ()) and domain.X.min() >= 0:
        return Identity(office, "office-31")
    return Identity(office, "")


@dataclass(frozen=True)
class PaperTable:
    """Accuracies in %. A column is the initials of the sources, sorted, and then the target's."""

    data_set: str
    columns: tuple[str, ...]
    rows: dict[str, tuple[float, ...]]
    other_splits: tuple[str, ...] = ()
    """The columns that the paper splits by object. DSLR and Webcam show the same objects, and the files do
    not say which."""

    def value(self, contender: str, column: str) -> float | None:
        if contender in self.rows and column in self.columns:
            return self.rows[contender][self.columns.index(column)] / 100
        return None


def column_code(sources: list[Identity], target: Identity) -> str:
    initials = [identity.office[:1].upper() or "?" for identity in (*sources, target)]
    return "".join(sorted(initials[:-1])) + initials[-1]


_GFK_COLUMNS = ("CA", "CD", "AC", "AW", "WC", "WA", "DA", "DW")
_UNADAPTED = (20.8, 22.0, 22.6, 23.5, 16.1, 20.7, 27.7, 53.1)


def _either_dictionary(**rows: tuple[float, ...]) -> dict[str, tuple[float, ...]]:
    return {f"{name}{option}": row for name, row in rows.items() for option in ("", ":dictionary=labelled")}


PAPER_TABLES = {
    "gfk-unsupervised": PaperTable(
        "office-caltech",
        _GFK_COLUMNS,
        {
            "source-only": _UNADAPTED,
            "nc": _UNADAPTED,
            "sgf": (36.8, 32.6, 35.3, 31.0, 21.7, 27.5, 32.0, 66.0),
            "gfk": (36.9, 35.2, 35.6, 34.4, 27.2, 31.1, 32.5, 74.9),
            "gfk-pls": (40.4, 41.1, 37.9, 35.7, 29.3, 35.5, 36.1, 79.1),
        },
    ),
    "gfk-semi-supervised": PaperTable(
        "office-caltech",
        _GFK_COLUMNS,
        {
            "nc": (23.1, 26.5, 24.0, 31.6, 20.8, 30.8, 31.3, 55.5),
            "metric": (33.7, 35.0, 27.3, 36.0, 21.7, 32.3, 30.3, 55.6),
            "sgf": (40.2, 36.6, 37.7, 37.9, 29.2, 38.2, 39.2, 69.5),
            "gfk": (42.0, 49.5, 37.8, 53.7, 32.8, 42.8, 45.0, 78.7),
            "gfk-pls": (46.1, 55.0, 39.6, 56.9, 32.1, 46.2, 46.2, 80.2),
            "gfk-pls-pls": (38.7, 38.6, 36.6, 36.3, 28.6, 36.3, 35.0, 74.6),
        },
    ),
    "rdalr-single": PaperTable(
        "office-31",
        ("WD", "DW", "AW"),
        {
            "metric": (27, 31, 48),
            "itml": (18, 23, 41),
            "sgf": (19, 26, 39),
            "nc": (22.13, 32.17, 41.29),
            "asvm": (25.96, 33.01, 42.23),
            **_either_dictionary(ndar=(30.11, 35.33, 47.52), rdalr=(32.89, 36.85, 50.71)),
        },
        other_splits=("WD", "DW"),
    ),
    "rdalr-multi": PaperTable(
        "office-31",
        ("ADW", "AWD", "DWA"),
        {
            "sgf": (31, 25, 15),
            "nc": (20.62, 16.38, 16.87),
            "asvm": (30.36, 25.26, 17.31),
            **_either_dictionary(ndar=(33.23, 29.21, 19.08), rdalr=(36.85, 31.17, 20.89)),
        },
        other_splits=("ADW", "AWD"),
    ),
}
"""By the name of the protocol that reproduces each."""
