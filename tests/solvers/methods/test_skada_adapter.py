import numpy as np
import pytest
import sklearn
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from shiftlens.solvers import GFK, RDALR, Domain, ShiftlensError, SkadaAdapter


@pytest.fixture
def skada():
    with sklearn.config_context():  # importing skada turns routing on for good
        import skada

        sklearn.set_config(enable_metadata_routing=True)
        yield skada


@pytest.fixture
def stacked():
    """Two sources and a target, with their rows mixed."""
    rng = np.random.default_rng(0)
    y, ids = np.arange(150) % 3, rng.permutation(np.repeat([0, 5, -2], 50))
    return 3 * np.eye(3, 8)[y] + rng.standard_normal((150, 8)) + 0.1 * ids[:, None], y, ids


@pytest.mark.parametrize("method", [GFK(2), GFK(2, source_basis="pls"), RDALR()])
def test_a_pipeline_predicts_as_the_method_does_by_itself(skada, stacked, method):
    X, y, ids = stacked
    pipeline = skada.make_da_pipeline(SkadaAdapter(method), KNeighborsClassifier(1))
    pipeline.fit(X, np.where(ids < 0, -1, y), sample_domain=ids)

    sources = [Domain(str(i), X[ids == i], y[ids == i]) for i in (0, 5)]
    adapted, target = sklearn.clone(method).fit_transform(sources, X[ids < 0])
    nearest = KNeighborsClassifier(1).fit(np.vstack(adapted), np.concatenate([s.y for s in sources]))
    np.testing.assert_array_equal(pipeline.predict(X[ids < 0]), nearest.predict(target))
    assert pipeline.score(X[ids < 0], y[ids < 0], sample_domain=ids[ids < 0]) > 0.7
    assert len(pipeline.predict(X, sample_domain=ids, allow_source=True)) == len(X)
    with pytest.raises(ValueError, match="allow_source"):
        pipeline.predict(X, sample_domain=ids)


def test_it_can_be_tuned_by_skadas_own_tools(skada, stacked):
    from skada.metrics import PredictionEntropyScorer
    from skada.model_selection import SourceTargetShuffleSplit
    from sklearn.model_selection import GridSearchCV

    X, y, ids = stacked
    pipeline = skada.make_da_pipeline(StandardScaler(), SkadaAdapter(GFK()), LogisticRegression())
    grid = {"skadaadapter__method__n_components": [1, 3]}
    splits = SourceTargetShuffleSplit(2, test_size=0.3, random_state=0)
    search = GridSearchCV(pipeline, grid, scoring=PredictionEntropyScorer(), cv=splits, error_score="raise")
    search.fit(X, np.where(ids < 0, -1, y), sample_domain=ids)
    assert search.best_params_ == {"skadaadapter__method__n_components": 3}


def test_rows_come_back_in_order_each_through_its_own_domains_map(stacked):
    X, y, ids = stacked
    adapter = SkadaAdapter(RDALR())
    fitted = adapter.fit_transform(X, y, sample_domain=ids)
    sources, _ = RDALR().fit_transform([X[ids == 0], X[ids == 5]], X[ids < 0])
    np.testing.assert_allclose(fitted[ids == 5], sources[1])
    np.testing.assert_array_equal(fitted[ids < 0], X[ids < 0])
    unseen = adapter.transform(X, sample_domain=ids, allow_source=True)
    np.testing.assert_allclose(unseen[ids == 5], adapter.method_.transform(X[ids == 5], 1))


def test_misuse_is_named(stacked):
    X, y, ids = stacked
    adapter = SkadaAdapter(GFK(2)).fit(X, y, sample_domain=ids)
    with pytest.raises(ShiftlensError, match="and not 3"):
        adapter.transform(X, sample_domain=3, allow_source=True)
    with pytest.raises(ShiftlensError, match="target rows"):
        adapter.fit(X, y)
    with pytest.raises(ShiftlensError, match="each of the 150 rows"):
        adapter.fit(X, y, sample_domain=ids[:5])
    with pytest.raises(ShiftlensError, match="labelled target rows"):
        SkadaAdapter(GFK(2, target_basis="pls")).fit(X, np.where(ids < 0, -1, y), sample_domain=ids)
