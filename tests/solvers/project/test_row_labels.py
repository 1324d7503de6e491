from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from shiftlens.solvers import Domain
from shiftlens.solvers._project import Document, FileInput, Project, Role, Slot, load_project, save_project
from shiftlens.solvers._reading import ReadOptions

X = np.arange(12.0).reshape(6, 2)


def opened(rows, version, ids):
    names = [f"r{row}" for row in rows] if ids else None
    origin = FileInput(Path("/data/field.csv"), ReadOptions(), version)
    return Slot(origin, 0, "field", Role.TARGET), Domain("field", X[rows], row_names=names)


@pytest.mark.parametrize("ids", [False, True])
def test_labels_follow_their_rows_into_a_changed_file_and_through_a_project(ids, tmp_path):
    slot, domain = opened([0, 1, 2, 3, 4, 5], "old", ids)
    document = Document((slot,)).with_labels(slot, domain, {1: "cat", 4: np.int64(7), 5: "dog", 0: "eel"})
    document = document.with_labels(slot, domain, {0: None}).with_labels(
        slot, domain, {2: "ant"}, checks=True
    )
    save_project(Project(document), tmp_path / "p.shiftlens")
    document = load_project(tmp_path / "p.shiftlens").document
    assert document.typed_labels(slot, domain) == {1: "cat", 4: 7, 5: "dog"}
    slot, domain = opened([4, 2, 3, 1, 0], "new", ids)
    assert document.typed_labels(slot, domain) == {3: "cat", 0: 7}
    assert document.typed_labels(slot, domain, checks=True) == {1: "ant"}
    assert document.stray_labels(slot, domain) == 1
    assert not document.typed_labels(replace(slot, name="other"), domain)
