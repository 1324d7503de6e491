"""The words by which people name features, labels, ids and domains, in headers, variables and files."""

import re

from .._core import words

_FEATURES = {
    *("x", "data", "fea", "feas", "feat", "feats", "feature", "features", "fts", "ft", "inputs", "images"),
    *("embedding", "embeddings", "emb", "vector", "vectors", "vecs", "tensor", "tensors"),
}
# The lower the rank, the surer the word.
_LABELS = {
    **dict.fromkeys(("label", "labels", "lbl", "lbls", "gnd", "gt", "truth", "groundtruth"), 0),
    **dict.fromkeys(("class", "classes", "cls", "y", "yy", "target", "targets"), 1),
    **dict.fromkeys(("category", "categories", "outcome", "lab", "labs"), 2),
}
_QUALIFIERS = {
    *("id", "ids", "idx", "index", "name", "names", "code", "num", "text", "str"),
    *("true", "ground", "actual", "gold", "clf", "classification"),
}
_PREDICTIONS = {"pred", "preds", "predicted", "prediction", "predictions", "yhat", "ypred"}
_CONFIDENCES = {
    "prob",
    "probs",
    "proba",
    "probas",
    "probability",
    "probabilities",
    "confidence",
    "logit",
    "logits",
}
_BATCHES = {
    "batch",
    "donor",
    "patient",
    "sample",
    "site",
    "lane",
    "plate",
    "run",
    "study",
    "split",
    "fold",
    "tech",
}
_AXES = {"wavelength", "wavelengths", "wavenumber", "wavenumbers", "nm", "cm 1", "raman shift", "m z", "mz"}
_IDS = {"id", "ids", "idx", "index", "indices", "indexes", "ind", "uuid"}
_ROW_NAMES = {"row", "no", "nr", "file", "filename", "path", "name", "image", "img", "sample"}
_SERIALS = {
    *("no", "nr", "num", "number", "serial", "sn", "record", "rec", "seq", "sequence", "key", "code", "ref"),
    *(
        "obs",
        "observation",
        "case",
        "entry",
        "instance",
        "instant",
        "specimen",
        "rownames",
        "barcode",
        "phone",
    ),
}
_DOMAINS = {"domain", "domains", "dataset"}
_SIDES = {
    **dict.fromkeys(("s", "src", "source", "sources"), "source"),
    **dict.fromkeys(("t", "tar", "tgt", "trg", "target"), "target"),
    **dict.fromkeys(("tr", "trn", "train", "training"), "train"),
    **dict.fromkeys(("te", "ts", "tst", "test", "testing"), "test"),
    **dict.fromkeys(("val", "valid", "validation"), "validation"),
}
_ROLE = "|".join(sorted(_FEATURES | set(_LABELS), key=len, reverse=True))
_SIDE = "|".join(_SIDES)
_LONG_SIDE = "|".join(side for side in _SIDES if len(side) > 2)
_RUN_TOGETHER = re.compile(
    f"({_ROLE})({_SIDE})|({_LONG_SIDE})({_ROLE})|(class)(labels?|names?|id)|([xy])([a-z]{{1,2}})"
)


def _parts(name: str) -> list[str]:
    """The words of ``name``, with "Xs" and "traindata" taken apart."""
    parts = []
    for word in words(name):
        match = None if word in _FEATURES or word in _LABELS else _RUN_TOGETHER.fullmatch(word)
        parts += filter(None, match.groups()) if match else [word]
    return parts


def _is_numbered(name: str) -> bool:
    """A quick way past the thousands of columns called f0, f1 and so on."""
    return name[-1:].isdigit()


def _label_words(parts: list[str]) -> list[str]:
    """Beside another role's word, as in "X_target" and "target_labels", "target" names a domain."""
    has_role = any(part != "target" and (part in _FEATURES or part in _LABELS) for part in parts)
    return [part for part in parts if part in _LABELS and not (has_role and part == "target")]


def column_label_rank(name: str) -> int | None:
    """How surely a column's name says "label": 0 is surest. "class size" does not say it at all."""
    if _is_numbered(name):
        return None
    parts = _parts(name)
    ranks = [_LABELS[part] for part in parts if part in _LABELS and part not in ("lab", "labs", "yy")]
    return min(ranks) if ranks and all(part in _LABELS or part in _QUALIFIERS for part in parts) else None


def label_rank(name: str) -> int | None:
    """How surely a variable's or file's name says "labels", whatever else it says: 0 is surest."""
    return min((_LABELS[part] for part in _label_words(_parts(name))), default=None)


def names_prediction(name: str) -> bool:
    """For "y_pred", "predicted_label" and "y_pred_proba_cat", but not "predicted rainfall" or "pred1"."""
    lower = name.lower()
    if "pred" not in lower and not lower.startswith("y"):
        return False
    parts = words(name)
    if parts[:1] == ["y"] and len(parts) > 1 and parts[1] in {*_PREDICTIONS, *_CONFIDENCES, "hat", "score"}:
        return True
    rest = [part for part in parts if part not in _PREDICTIONS]
    is_plain = all(
        part in _LABELS or part in _QUALIFIERS or part in ("model", "score", "value") for part in rest
    )
    return len(rest) < len(parts) and (is_plain or not _CONFIDENCES.isdisjoint(rest))


def names_confidence(name: str) -> bool:
    parts = words(name)
    return bool(parts) and (
        parts[0] in _CONFIDENCES or parts in (["model", "score"], ["model", "confidence"])
    )


def names_batch(name: str) -> bool:
    """Where or how a row was measured, which is seldom what is to be predicted."""
    return not _BATCHES.isdisjoint(words(name))


def names_cell_type(name: str) -> bool:
    return words(name) in (["cell", "type"], ["celltype"], ["cell", "types"])


def names_axis(name: str) -> bool:
    """For "Wavelength (nm)" and the like."""
    parts = words(name)
    return not _AXES.isdisjoint((" ".join(parts[:1]), " ".join(parts[:2])))


def names_features(name: str) -> bool:
    return not _FEATURES.isdisjoint(_parts(name)) and label_rank(name) is None


def names_id(name: str) -> bool:
    """For "id" and "sample_id", but not "heat index"."""
    if "id" not in name.lower() and "ind" not in name.lower():
        return False
    parts = words(name)
    return bool(parts) and (parts[-1] in ("id", "ids", "uuid") or parts[0] == "id" or set(parts) <= _IDS)


def names_index(name: str) -> bool:
    return not _IDS.isdisjoint(words(name))


def names_rows(name: str) -> bool:
    parts = [] if _is_numbered(name) else words(name)
    return names_id(name) or (bool(parts) and set(parts) <= _ROW_NAMES | _IDS | {"number"})


def names_serial(name: str) -> bool:
    """For "serial_no", "record" and "Order number", but not "number of rooms"."""
    parts = [] if _is_numbered(name) else words(name)
    return bool(parts) and (parts[-1] in _SERIALS or (name.endswith("#") and len(parts) == 1))


def is_unnamed(name: str) -> bool:
    """Blank, or what pandas calls an index that has no name."""
    return bool(re.fullmatch(r"|#|unnamed: \d+(\.\d+)?|level_0|__index_level_\d+__", name.strip().lower()))


def names_domain(name: str) -> bool:
    return not _DOMAINS.isdisjoint(words(name))


def is_domain_column(name: str) -> bool:
    return (
        not _is_numbered(name)
        and names_domain(name)
        and set(words(name)) <= _DOMAINS | _QUALIFIERS | {"label"}
    )


def side(word: str) -> str | None:
    """ "source", "target", "train", "test" or "validation", for any usual spelling of these."""
    return _SIDES.get(word.lower())


def tag(name: str) -> tuple[str, ...]:
    """What is left of a name without its role: "X_src" and "labels_src" both leave ("src",)."""
    parts = _parts(name)
    if parts == ["target"]:
        return ("target",)
    roles = _FEATURES.union(_label_words(parts), ("meta", "metadata"))
    return tuple(part for part in parts if part not in roles)


def tag_key(name: str) -> frozenset[str]:
    """Equal for the features and the labels of one domain."""
    return frozenset(side(part) or part for part in tag(name))
