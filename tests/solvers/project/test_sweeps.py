import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

from shiftlens.solvers import ShiftlensError, load_domains, load_example, run_experiment, sweep
from shiftlens.solvers._core import Enough

PLUGIN = """
from shiftlens.solvers import Affine, Fit, Method, Number, ShiftlensError

class Push(Method):
    "Push the sources aside."
    parameters = (Number("far", "Far", "", 0, 9, least=0),)

    def __init__(self, far=0.0):
        self.far = far

    def adapt(self, problem, progress):
        if self.far > 100:
            raise ShiftlensError("Too far.")
        return Fit([Affine(offset=self.far * problem.target[0])], Affine())
"""


@pytest.fixture
def pair(files):
    return "--source", files[0], "--target", files[1]


def test_each_point_is_the_run_at_that_value(cli, pair, tmp_path):
    outputs = "--out", tmp_path / "s.csv", "--figure", tmp_path / "s.png"
    runs = cli("sweep", *pair, "--vary", "rho=1.1/1.2/2", *outputs)["runs"]
    assert [each["value"] for each in runs] == [1.1, 1.2, 2]
    assert runs[0]["iterations"] > runs[1]["iterations"] > runs[2]["iterations"]
    assert runs[2]["accuracy"] == cli("run", *pair, "--method", "rdalr", "--set", "rho=2")["accuracy"]
    assert pd.read_csv(tmp_path / "s.csv")["iterations"].tolist() == [each["iterations"] for each in runs]
    assert (tmp_path / "s.png").stat().st_size > 10_000


def test_a_toys_slider_and_a_parameter_make_a_grid():
    runs = sweep(example="turned-clouds", vary={"shift": [30, 150], "rho": [1.2, 1.5]})
    assert runs[["example.shift", "rho"]].to_numpy().tolist() == [
        [30, 1.2],
        [30, 1.5],
        [150, 1.2],
        [150, 1.5],
    ]
    alone = run_experiment(
        *load_example("turned-clouds", shift=150), "rdalr", {"rho": 1.5}, preprocess="none"
    )
    assert runs.iloc[-1][["accuracy", "baseline_accuracy"]].tolist() == [
        alone.accuracy,
        alone.baseline_accuracy,
    ]


def test_the_number_of_a_toys_sources_can_be_swept():
    runs = sweep(example="rdalr-toy", vary={"sources": [2, 3]}, method="nc")
    for count, accuracy in zip((2, 3), runs["accuracy"], strict=True):
        *sources, target = load_example("rdalr-toy", sources=count)
        assert accuracy == run_experiment(sources, target, "nc", preprocess="none").accuracy


def test_a_plug_ins_number_is_swept_past_a_run_that_fails(tmp_path, files):
    namespace = {}
    exec(PLUGIN, namespace)
    (source,), (target,) = map(load_domains, files)
    runs = sweep(source, target, method=namespace["Push"](), vary={"far": [0, 101, 9]})
    assert runs["error"].isna().tolist() == [True, False, True]
    assert runs["accuracy"][0] > runs["accuracy"][2]


def test_a_stopped_sweep_keeps_its_runs():
    def stop(update):
        if update.stage == "Sweeping" and update.done == 2:
            raise Enough

    assert len(sweep(example="turned-clouds", vary={"rho": None}, progress=stop)) == 2


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({"nothing": [1]}, "no number 'nothing'"),
        ({"rho": []}, "no values"),
        ({"rho": [0.5]}, "rho"),
        ({"rho": 2}, "list of values"),
        ({"rows": [10**9]}, "rows"),
        ({"rho": None, "alpha": None, "mu": None}, "one parameter, or two"),
        ({"rho": np.linspace(1.1, 2, 60), "mu": np.linspace(1, 9, 60)}, "at most 2,500"),
    ],
)
def test_a_bad_sweep_is_refused(vary, message):
    with pytest.raises(ShiftlensError, match=message):
        sweep(example="turned-clouds", vary=vary)


def test_data_frames_are_swept_against_the_users_own_model(files):
    source, target = map(pd.read_csv, files)
    model = DummyClassifier().fit(source.drop(columns="label"), source["label"])
    runs = sweep(source, target, method="gfk", vary={"n_components": [2, 5]}, label="label", model=model)
    alone = run_experiment(source, target, "gfk", {"n_components": 5}, label="label", model=model)
    assert runs.iloc[1][["accuracy", "baseline_accuracy"]].tolist() == [
        alone.accuracy,
        alone.baseline_accuracy,
    ]
