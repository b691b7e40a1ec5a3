import threading

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_wine
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import eslhelpers as esl
from eslhelpers import explore
from eslhelpers.explore._parameters import control_for
from eslhelpers.tables._cross_validation import splits
from eslhelpers.tables._table import read_table
from tests.explore.picture import LEFT, RIGHT, Picture, sample
from tools.lab import wait_until

THREE = esl.MixturePopulation([[[0, 0]], [[2, 0]], [[1, 2]]], [0.3, 1, 0.6])


@pytest.mark.parametrize("population", [None, THREE])
def test_a_classifiers_curves_and_regions(population):
    tree = DecisionTreeClassifier(max_depth=2, random_state=0)
    explorer = explore.classifier(tree, population, max_depth=(1, 3))
    assert tree.get_params()["max_depth"] == 2 and not hasattr(tree, "tree_")
    population, picture = population or esl.load_mixture()[2], Picture(explorer)
    X, y = sample(picture, names=[f"class {code}" for code in range(len(population.priors))])
    trees = [DecisionTreeClassifier(max_depth=d, random_state=0).fit(X, y) for d in (1, 2, 3)]
    training, risks = [1 - one.score(X, y) for one in trees], list(map(population.risk, trees))
    assert picture.curve(RIGHT, "training") == approx(np.array([[1, 2, 3], training]))
    assert picture.curve(RIGHT, "risk")[1] == approx(risks, abs=3e-3)
    expected = {"training error": training[1], "risk": risks[1]}
    assert explorer.readout == approx(expected | {"Bayes risk": population.bayes_risk()}, abs=3e-3)
    assert np.mean(picture.region(LEFT, "class 1", X) == (trees[1].predict(X) == 1)) > 0.95


def test_a_pipeline_on_two_columns_of_ones_own():
    table = load_wine(as_frame=True).frame
    X, y = table[["alcohol", "proline"]], table["target"].map({0: "a", 1: "b", 2: "c"})
    model = make_pipeline(StandardScaler(), LogisticRegression(class_weight={"a": 3}))
    explorer = explore.classifier(model, X=X, y=y, logisticregression__C=[1.0, 0.01])
    explorer.controls["logisticregression__C"].value = 0.01
    model.set_params(logisticregression__C=0.01)
    folds = splits(read_table(X, y, None), np.arange(len(y)), np.random.default_rng(0))
    tested = np.mean(cross_val_predict(model, X, y, cv=folds) != y)
    training = 1 - model.fit(X, y).score(X, y)
    assert explorer.readout == approx({"training error": training, "cross-validated error": tested})
    assert Picture(explorer).curve(RIGHT, "CV")[1, 1] == approx(tested)


def test_a_regressors_parts_under_noise_that_varies():
    population = esl.RegressionPopulation(lambda X: 3 * X[:, 0], 1, lambda X: 1 + X[:, 0])
    explorer = explore.regressor(
        DummyRegressor(constant=1), population, 10, strategy=["mean", "constant"]
    )
    picture, readout = Picture(explorer), explorer.readout
    # E(1 + X)² = 4/3 and Var 3X = 3, each estimated from 40,000 draws of X.
    assert (
        readout["noise σ²"] == picture.level(RIGHT, "noise σ²") == approx(4 / 3, abs=4 * 1.2 / 200)
    )
    variance = (3 + 4 / 3) / 10
    bias2, variances, total = (
        picture.curve(RIGHT, one)[1] for one in ("bias²", "variance", "their sum")
    )
    assert bias2 == approx([3, 4], abs=4 * 4.4 / 200)
    assert variances == approx([variance, 0], abs=4 * variance * np.sqrt(2 / 100))
    assert total == approx(readout["noise σ²"] + bias2 + variances)
    assert [readout[key] for key in ("bias²", "variance", "expected test error")] == approx(
        [bias2[0], variances[0], total[0]]
    )
    x, truth = picture.curve(LEFT, "truth")
    assert truth == approx(3 * x)
    assert picture.curve(LEFT, "mean fit")[1] == approx(0, abs=4 * np.sqrt(variance / 100))


def test_a_slow_curve_holds_up_neither_the_first_picture_nor_the_slider():
    go_on, test_thread = threading.Event(), threading.current_thread()

    class Slow(DecisionTreeClassifier):
        def fit(self, X, y):
            if self.max_depth == 1:  # on the curve alone
                assert threading.current_thread() is not test_thread and go_on.wait(120)
            return super().fit(X, y)

    explorer = explore.classifier(Slow(max_depth=2), max_depth=(1, 3))
    first = explorer.png
    explorer.controls["max_depth"].value = 3
    waiting = explorer.png
    assert waiting != first and explorer.readout["training error"] > 0
    go_on.set()
    plain = explore.classifier(DecisionTreeClassifier(max_depth=3), max_depth=(1, 3))
    whole = explore.snapshot(plain)["png"]
    assert waiting != whole
    wait_until(lambda: explorer.png == whole, "the curve to fill in")


def test_a_model_that_fails_at_one_value_says_so_there_and_works_at_the_next():
    explorer = explore.classifier(DecisionTreeClassifier(max_depth=0), max_depth=(0, 2))
    assert "'max_depth' parameter" in explorer.readout["the model fails here"]
    picture = Picture(explorer)
    assert "max_depth=0" in picture.axes[LEFT].texts[0].get_text()
    assert np.isnan(picture.curve(RIGHT, "risk")[1]).tolist() == [True, False, False]
    explorer.controls["max_depth"].value = 1
    assert set(explorer.readout) == {"training error", "risk", "Bayes risk"}


@pytest.mark.parametrize(
    ("given", "now", "start", "first_values"),
    [
        ((1, 15), None, 8, [1, 2, 3]),
        ((0, 100, 10), 30, 30, [0, 10, 20]),
        ((0, 1.0), 0.3, 0.3, [0, 0.1, 0.2]),
        ((0.001, 1000), 1.0, 1.0, [0.001, 0.0013, 0.0016]),
    ],
)
def test_a_range_becomes_a_slider_that_starts_at_the_models_value(given, now, start, first_values):
    control = control_for("a", given, now)
    assert (control.value, explore._engine.describe(control)["stops"][:3]) == (start, first_values)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: explore.classifier(DecisionTreeClassifier(), depth=(1, 5)), "'depth'.*max_depth"),
        (lambda: explore.classifier(DecisionTreeClassifier(), max_depth=3), r"\(low, high\)"),
        (lambda: explore.classifier(DecisionTreeClassifier(), max_depth=(5, 1)), r"\(low, high\)"),
        (lambda: explore.classifier(DecisionTreeClassifier), "brackets"),
        (lambda: explore.classifier(esl.KNNRegressor()), "explore.regressor"),
        (lambda: explore.regressor(esl.KNNClassifier()), "explore.classifier"),
        (lambda: explore.regressor(esl.KNNRegressor(), THREE), "RegressionPopulation"),
    ],
)
def test_a_bad_call_names_its_cure(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_a_list_that_starts_at_none_says_so():
    explorer = explore.classifier(DecisionTreeClassifier(), max_depth=[1, 3, None])
    assert explore.snapshot(explorer)["values"]["max_depth"] == 2
    assert Picture(explorer).marks(RIGHT)[0].tolist() == [2, 2]
    assert explorer.readout["training error"] == 0


@pytest.mark.slow
def test_off_the_chart_the_label_gives_the_error_and_a_parameter_is_called_the_models():
    wild = make_pipeline(PolynomialFeatures(8), LinearRegression())
    explorer = explore.regressor(wild, n=10, polynomialfeatures__degree=[8])
    right = explorer.figure().axes[RIGHT]
    assert explorer.readout["variance"] > right.get_ylim()[1]
    assert [text.get_text() for text in right.texts] == [
        f"{explorer.readout['expected test error']:.3g}"
    ]
    assert right.get_xlabel() == "the model's polynomialfeatures__degree"


def test_a_pipeline_may_name_its_columns():
    X = pd.DataFrame({"site": ["north", "south", "west"] * 20, "dose": np.sin(np.arange(60))})
    columns = make_column_transformer((OneHotEncoder(), ["site"]), ("drop", ["dose"]))
    model = make_pipeline(columns, LogisticRegression())
    explorer = explore.classifier(model, X=X, y=X["site"] == "south", logisticregression__C=[9.0])
    assert explorer.readout == {"training error": 0, "cross-validated error": 0}
