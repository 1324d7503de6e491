"""Columns that the user marks, a model's outputs, and data frames."""

import numpy as np
import pandas as pd
import pytest

from shiftlens.solvers import ShiftlensError, load_domains
from shiftlens.solvers._core import take_rows


@pytest.fixture
def frame(X, y):
    return pd.DataFrame({"width": X[:, 0], "depth": X[:, 1], "zone": np.arange(30) % 4 * 10, "y": y})


def test_a_models_outputs_are_kept_with_the_domain(frame):
    frame = frame.assign(prediction=frame.y[::-1].to_numpy(), probability_1=0.25, risk=frame.width / 9)
    (domain,) = load_domains(frame, model_output="risk")
    assert domain.feature_names == ("width", "depth", "zone")
    outputs = take_rows(domain, np.array([4, 2])).provenance.outputs
    assert {name: cells.tolist() for name, cells in outputs.items()} == {
        name: frame[name][[4, 2]].tolist() for name in ("prediction", "probability_1", "risk")
    }


def test_a_prediction_of_the_label_is_an_output_and_one_of_a_feature_is_not(frame):
    frame = frame.assign(predicted_width=frame.width + 1, depth_pred=frame.depth + 1).drop(columns="y")
    (domain,) = load_domains(frame, label="width")
    assert list(domain.provenance.outputs) == ["predicted_width"] and "depth_pred" in domain.feature_names


def test_marks_for_a_category_a_number_and_an_id(frame):
    frame = frame.assign(dose=["low"] * 20 + list(range(10)), tag=np.arange(30) * 7 % 30 + 0.5)
    (domain,) = load_domains(frame, as_category="zone", as_number="dose", id_column="tag", missing="impute")
    assert domain.feature_names == ("width", "depth", "dose")
    assert domain.provenance.categorical["zone"][:3].tolist() == ["0", "10", "20"]
    assert domain.provenance.gaps.nnz == 20 and domain.row_names[:2] == ["0.5", "7.5"]


def test_marks_for_missing_values_spare_the_label_and_other_columns(frame):
    frame = frame.assign(dose=["n.d."] * 20 + list(range(10)))
    frame.loc[:2, "width"] = -999
    (domain,) = load_domains(frame, missing_marks=[-999, "N.D.", "zone=0"], missing="impute")
    assert domain.provenance.gaps.sum(axis=0).tolist() == [3, 0, 8, 20]
    assert domain.y.tolist() == frame.y.tolist() and frame.width[0] == -999


def test_a_frame_is_read_as_its_csv_is(frame, tmp_path):
    frame = frame.assign(
        town=pd.Categorical(["north", "south", None] * 10),
        rooms=pd.array([1, None, 3] * 10, "Int64"),
        is_new=[True, False] * 15,
        size=[f"{row % 7} cm" for row in range(30)],
        mixed=[1, "a", "b"] * 10,
        seen=pd.date_range("2031-01-01", periods=30, tz="UTC"),
        blank=None,
    ).set_axis(pd.Index([f"r{row}" for row in range(30)], name="parcel"))
    frame.to_csv(tmp_path / "table.csv")
    with pytest.raises(ShiftlensError, match="missing value in row 2"):
        load_domains(frame)
    (own,), (saved,) = (
        load_domains(each, label="y", missing="impute") for each in (frame, tmp_path / "table.csv")
    )

    def facts(domain):
        known = domain.provenance
        categories = {name: cells.tolist() for name, cells in known.categorical.items()}
        names = (domain.name, domain.feature_names, domain.row_names, list(known.times.columns))
        return names, domain.X.tolist(), domain.y.tolist(), categories, known.gaps.nnz

    assert facts(own) == facts(saved) and set(own.provenance.categorical) == {"town", "mixed"}


def test_what_is_neither_path_nor_frame_is_named():
    with pytest.raises(ShiftlensError, match="not ndarray"):
        load_domains(np.eye(3))
