"""What the estimators of any number of inputs have in common."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import eslhelpers as esl

CLASSIFIERS = [esl.LeastSquaresClassifier, esl.KNNClassifier]
ESTIMATORS = [esl.LeastSquares, esl.KNNRegressor, esl.KernelRegressor, *CLASSIFIERS]
X = np.arange(12.0).reshape(6, 2) ** 2
Y = np.array([0, 0, 0, 1, 1, 1])


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
@parametrize_with_checks([*(make() for make in ESTIMATORS), esl.KernelRegressor(degree=1)])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("make", ESTIMATORS)
def test_lists_and_tables_give_what_arrays_give(make):
    expected = make().fit(X, Y).predict(X)
    table = pd.DataFrame(X, columns=["a", "b"])
    assert make().fit(X.tolist(), Y.tolist()).predict(X.tolist()) == pytest.approx(expected)
    assert make().fit(table, pd.Series(Y)).predict(table) == pytest.approx(expected)
    assert pickle.loads(pickle.dumps(make().fit(X, Y))).predict(X) == pytest.approx(expected)


@pytest.mark.parametrize("make", CLASSIFIERS)
@pytest.mark.parametrize("container", [list, pd.Series, pd.Categorical])
def test_text_labels(make, container):
    names = np.array(["no", "yes"])
    predicted = make().fit(X, container(names[Y].tolist())).predict(X)
    assert list(predicted) == list(names[make().fit(X, Y).predict(X)])


def spoiled(array, value):
    copy = array.astype(float)
    copy.flat[1] = value
    return copy


@pytest.mark.parametrize("make", ESTIMATORS)
@pytest.mark.parametrize(
    ("inputs", "outputs", "message"),
    [
        (spoiled(X, np.nan), Y, "X contains NaN.*fill them in"),
        (spoiled(X, np.inf), Y, "X contains infinity.*replace them"),
        (X, spoiled(Y, np.nan), "y contains NaN.*fill them in"),
        (X, [0, None, 0, 1, 1, 1], "y contains NaN.*fill them in"),
        (X, spoiled(Y, np.inf), "y contains infinity.*replace them"),
        (X, Y[:5], r"\[6, 5\].*same length"),
        (X[:0], Y[:0], "empty"),
        (X[:, 0], Y, "Reshape your data"),
        ([["a", "b"]] * 6, Y, "'a'.*get_dummies"),
    ],
)
def test_bad_training_data_names_cause_and_cure(make, inputs, outputs, message):
    with pytest.raises(ValueError, match=message):
        make().fit(inputs, outputs)


@pytest.mark.parametrize("make", ESTIMATORS)
def test_bad_queries_name_cause_and_cure(make):
    with pytest.raises(ValueError, match="1 features.*expecting 2.*same order"):
        make().fit(X, Y).predict(X[:, :1])
    with pytest.raises(ValueError, match="NaN.*fill them in"):
        make().fit(X, Y).predict(spoiled(X, np.nan))
    table = pd.DataFrame(X, columns=["a", "b"])
    with pytest.raises(ValueError, match="same order"):
        make().fit(table, Y).predict(table[["b", "a"]])


@pytest.mark.parametrize("make", CLASSIFIERS)
def test_a_missing_text_label_is_not_a_class(make):
    with pytest.raises(ValueError, match="y contains NaN"):
        make().fit(X, ["a", np.nan, "a", "b", "b", "b"])


def test_grid_search_in_a_pipeline_matches_scikit_learn():
    inputs, labels, _ = esl.load_mixture()

    def scores(model, parameter):
        search = GridSearchCV(make_pipeline(StandardScaler(), model), {parameter: [1, 7, 31]})
        return search.fit(inputs, labels).cv_results_["mean_test_score"]

    expected = scores(KNeighborsClassifier(), "kneighborsclassifier__n_neighbors")
    assert scores(esl.KNNClassifier(), "knnclassifier__k") == pytest.approx(expected)
