import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from eslhelpers import plots

GRID = plots.grid([[0, 0], [3, 3]], size=31, margin=0)


@pytest.fixture
def ax():
    return Figure().subplots()


def colour_at(ax, x, y):
    canvas = FigureCanvasAgg(ax.figure)
    canvas.draw()
    column, row = ax.transData.transform((x, y)).astype(int)
    return np.asarray(canvas.buffer_rgba())[-row, column, :3] / 255


@pytest.mark.parametrize("as_scores", [False, True])
def test_each_region_has_its_class_colour(ax, as_scores):
    classes = np.digitize(GRID[:, 0], [1, 2])
    plots.regions(ax, GRID, np.eye(3)[classes] if as_scores else classes)
    ax.patches[2].set_hatch(None)
    for x, colour in [(0.5, plots.BLUE), (1.5, plots.ORANGE), (2.5, plots.GREEN)]:
        alpha = 0.28 if colour == plots.BLUE else 0.16
        tint = 1 - alpha + alpha * np.array(to_rgb(colour))
        assert colour_at(ax, x, 1) == pytest.approx(tint, abs=0.01)


def test_the_boundary_lies_at_the_level(ax):
    plots.boundary(ax, GRID, GRID[:, 0] + 2 * GRID[:, 1], level=2.55)
    assert ax.lines[0].get_xydata() @ [1, 2] == pytest.approx(2.55)


def test_no_boundary_where_one_class_always_wins(ax):
    plots.boundary(ax, GRID, np.ones(len(GRID)))
    assert not ax.lines


def test_classes_differ_by_marker_and_colour(ax):
    plots.classes(ax, np.zeros((3, 2)), [0, 1, 2])
    assert len({line.get_marker() for line in ax.lines}) == 3
    assert len({line.get_color() for line in ax.lines}) == 3
