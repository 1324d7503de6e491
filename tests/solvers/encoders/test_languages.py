import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from shiftlens.solvers import load_domains
from shiftlens.solvers._core import silent
from shiftlens.solvers._encoders import is_english
from shiftlens.solvers._pipeline import align
from shiftlens.solvers._reading import ReadOptions, read


def nearest_has_the_label(domain):
    X = domain.X.toarray() if sparse.issparse(domain.X) else domain.X
    return np.mean(domain.y[(X @ X.T - 9 * np.eye(len(X))).argmax(1)] == domain.y)


@pytest.mark.parametrize("encoder", ["tfidf", "ngrams"])
@pytest.mark.parametrize(
    "case", ["indic-words-cut", "prose-without-spaces", "english-encoder-on-other-script"]
)
def test_counting_sets_the_classes_apart_in_any_script(cases, case, encoder):
    (domain,) = load_domains(cases / case / "texts.csv", encoder=encoder)
    assert nearest_has_the_label(domain) == 1


@pytest.mark.parametrize("case", ["prose-without-spaces", "english-encoder-on-other-script"])
def test_the_default_suits_the_language(cases, case):
    reading = read(cases / case / "texts.csv", ReadOptions(), silent)
    (domain,) = reading.domains
    assert domain.X.shape == (24, 384) and nearest_has_the_label(domain) > 0.9
    assert domain.provenance.encoding.encoder == "multilingual" and "not all English" in reading.notes[-1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The café was lovely, and my crème brûlée too", True),
        ("Great phone, fast delivery", True),
        ("Das Essen war sehr gut und nicht teuer", False),
        ("La comida es muy buena", False),
        ("Makanan ini sangat enak dan murah", False),
        ("Очень вкусно", False),
    ],
)
def test_english_is_told_from_other_languages(text, expected):
    assert is_english([text] * 3) is expected


def test_an_english_source_is_encoded_again_for_a_target_in_another_language():
    texts = (
        ["The food was delicious", "The train is late again", "My dog is barking"],
        ["我的狗一直在叫", "这个食物非常好吃", "火车今天又晚点了"],
    )
    source, target = align([load_domains(pd.DataFrame({"text": own}))[0] for own in texts])[0]
    assert (target.X @ source.X.T).argmax(1).tolist() == [2, 0, 1]
