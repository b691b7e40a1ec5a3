import numpy as np
import pytest

import eslhelpers as esl
from eslhelpers.datasets import DATA_FOLDER
from tools.draw_mixture import write_mixture


@pytest.mark.parametrize("name", ["mixture_sample.csv", "mixture_means.csv"])
def test_the_files_regenerate(tmp_path, name):
    write_mixture(tmp_path)
    assert (tmp_path / name).read_text() == (DATA_FOLDER / name).read_text()


def test_the_sample_is_as_its_readme_says():
    X, y, population = esl.load_mixture()
    assert X.shape == (200, 2) and np.bincount(y).tolist() == [100, 100]
    assert population.means.shape == (2, 10, 2) and population.variance == 0.2
    assert population.bayes_risk() == pytest.approx(0.214, abs=5e-4)
    line, knn = esl.LeastSquaresClassifier().fit(X, y), esl.KNNClassifier(15).fit(X, y)
    assert population.risk(knn) < population.risk(line) - 0.05
