"""Files opened or classified in the window are read as the commands read them."""

import numpy as np
import pandas as pd
import pytest

from shiftlens.gui._dialogs.preferences import Preferences
from shiftlens.solvers._cli.main import main
from shiftlens.solvers._core import user_folder


def weather(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(40, 4)).round(3), columns=list("abcd"))
    return frame.assign(today=["Yes", "No"] * 20, y=np.where(frame.a > 0, "Yes", "No"))


@pytest.fixture
def towns(tmp_path):
    weather(0).to_csv(tmp_path / "source.csv", index=False)
    weather(1).drop(columns="y").to_csv(tmp_path / "target.csv", index=False)
    return tmp_path / "source.csv", tmp_path / "target.csv"


@pytest.mark.parametrize("step", [1, -1])
def test_a_feature_of_the_source_is_not_the_targets_label(user, towns, step):
    user.launch(*towns[::step])
    experiment = user.scene.result.experiment
    assert (experiment.target.name, experiment.target.y) == ("target", None)
    assert "today is not the label of source" in user.banner()


def test_minus_one_is_offered_as_unlabelled(user, cases):
    user.launch(*(cases / f"minus-one-unlabelled/{side}.csv" for side in ("source", "target")))
    assert user.scene.result.prepared.tested.sum() == 30
    user.click(user.bench.banner.messages["marks"].buttons["Read -1 as unlabelled"])
    user.qtbot.waitUntil(lambda: "6 of its 30 rows" in user.banner())
    assert user.scene.result.prepared.tested.sum() == 6
    assert "marks" not in user.bench.banner.messages


def test_applying_a_model_asks_about_gaps_and_tells_what_it_did(user, towns, tmp_path):
    model, new, out = (tmp_path / name for name in ("m.npz", "new.csv", "out.csv"))
    main(
        [
            "run",
            "--source",
            str(towns[0]),
            "--target",
            str(towns[1]),
            "--missing",
            "drop",
            "--model",
            str(model),
        ]
    )
    weather(2).drop(columns="y").mask(np.eye(40, 5, -39, dtype=bool)).to_csv(new, index=False)
    user.launch()
    user.answers += [model, new, "Drop 1 row", out]
    user.menu(next(text for text in user.bench.menus.actions if text.startswith("Apply a model")))
    user.qtbot.waitUntil(out.exists, timeout=20_000)
    assert "such gaps were dropped" in user.asked[2]
    assert len(pd.read_csv(out)) == 39
    assert "39 rows predicted. " in user.banner()
    assert "Dropped 1 row" in user.banner()


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    ("case", "label"), [("label-only-in-train", "Delayed"), ("regression-label-not-offered", "AskingPrice")]
)
def test_the_label_is_the_column_that_the_test_file_lacks(user, cases, case, label, step):
    user.launch(*[cases / case / f"{name}.csv" for name in ("train", "test")][::step])
    experiment = user.session.document.experiment(user.session.data)
    assert (experiment.sources[0].provenance.header.label, experiment.target.y) == (label, None)
    assert f"{label}, the one column that test lacks" in user.banner()


def test_a_likely_mark_for_missing_has_a_button(user, cases):
    user.launch(*(cases / f"sentinel-as-number/{side}.csv" for side in ("source", "target")))
    user.click(user.bench.banner.messages["sentinels"].buttons["Read -999 as missing"])
    user.qtbot.waitUntil(lambda: "Imputed" in user.banner())
    assert user.scene.result.experiment.target.X.min() > -99
    assert "sentinels" not in user.bench.banner.messages


def test_preferences_show_the_caches_and_clear_them(user):
    trials = user_folder("cache") / "trials"
    trials.mkdir()
    (trials / "one.json").write_bytes(bytes(300_000))
    user.launch()
    user.menu("Preferences…")
    dialog = user.window.findChild(Preferences)
    user.qtbot.waitUntil(lambda: dialog.sizes["trials"].text() == "0.3 MB of at most 200 MB")
    user.click(dialog.buttons["trials"])
    user.qtbot.waitUntil(lambda: dialog.sizes["trials"].text().startswith("0 MB"))
    assert not trials.exists()
    dialog.reject()
