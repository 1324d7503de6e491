from dataclasses import replace

import numpy as np
from scipy import sparse

from shiftlens.solvers._core import Domain, Provenance, take_rows


def described():
    return Domain(
        "d",
        np.arange(6.0).reshape(3, 2),
        provenance=Provenance(
            file_rows=np.array([4, 7, 9]),
            gaps=sparse.csr_array(np.array([[0, 0], [0, 0], [0, 1]], bool)),
            categorical={"region": np.array(["north", None, "south"], object)},
        ),
    )


def test_what_reading_knows_follows_its_rows():
    taken = take_rows(described(), np.array([2, 1]))
    assert taken.provenance.file_rows.tolist() == [9, 7]
    assert taken.provenance.gaps.toarray().tolist() == [[False, True], [False, False]]
    assert taken.provenance.categorical["region"].tolist() == ["south", None]


def test_what_reading_knows_is_forgotten_when_a_caller_changes_the_rows():
    other = replace(described(), X=np.zeros((5, 2)))
    assert (other.provenance.file_rows, other.provenance.gaps, other.provenance.categorical) == (
        None,
        None,
        {},
    )
