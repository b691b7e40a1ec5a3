import itertools

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from eslhelpers import _palette, plots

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


def test_the_boundary_of_three_classes_has_each_border_once(ax):
    centres = np.array([[0.52, 1.53], [2.01, 0.5], [2.01, 2.54]])
    plots.boundary(ax, GRID, -np.sum((GRID[:, None] - centres) ** 2, axis=2))
    points = ax.lines[0].get_xydata()
    distances = np.linalg.norm(points[np.isfinite(points[:, 0]), None] - centres, axis=2)
    nearest = np.sort(distances, axis=1)
    assert nearest[:, 1] == pytest.approx(nearest[:, 0], abs=0.2)  # two cells
    assert set(distances.argmax(axis=1)) == {0, 1, 2}
    length = np.nansum(np.linalg.norm(np.diff(points, axis=0), axis=1))
    assert length == pytest.approx(1.85 + 1.81 + 1.39, abs=0.25)  # from the circumcentre outwards


def test_classes_passes_on_marker_sizes(ax):
    plots.classes(ax, np.zeros((3, 2)), [0, 1, 1], ms=17)
    assert [line.get_markersize() for line in ax.lines] == [17, 17]
    plots.classes(ax, np.zeros((3, 2)), [1, 0, 1], s=[10, 20, 30])
    assert [one.get_sizes().tolist() for one in ax.collections] == [[20], [10, 30]]


def grey(colour, alpha=1):
    return 1 - alpha + alpha * np.dot(to_rgb(colour), [0.299, 0.587, 0.114])


def test_any_two_curves_or_regions_differ_in_a_grey_print():
    names = ["TRUTH", "KNN", "LEAST_SQUARES", "TEST", "TRAINING", "TOTAL", "BIAS", "VARIANCE"]
    for one, other in itertools.combinations([getattr(plots, name) for name in names], 2):
        shade = abs(grey(one["color"]) - grey(other["color"]))
        assert one["linestyle"] != other["linestyle"] or shade > 0.15
    assert abs(grey(plots.BIAS["color"]) - grey(plots.VARIANCE["color"])) > 0.25
    for one, other in itertools.combinations(map(_palette.region_style, range(12)), 2):
        shade = abs(grey(*one["facecolor"]) - grey(*other["facecolor"]))
        assert one["hatch"] != other["hatch"] or shade > 0.1


@pytest.mark.parametrize("layout", [None, "constrained"])
def test_a_comparisons_labels_are_whole_at_matplotlibs_default_size(layout):
    figure = Figure((6.4, 4.8), layout=layout)
    result = pd.DataFrame(
        {"error": [0.3, 0.2], "standard error": 0.01}, ["logistic regression", "$"]
    )
    plots.comparison(figure.subplots(), result.rename_axis(columns="regression"))
    FigureCanvasAgg(figure).draw()
    ax = figure.axes[0]
    for text in [ax.xaxis.label, *ax.get_yticklabels(), *ax.texts]:
        assert all(figure.bbox.contains(*corner) for corner in text.get_window_extent().corners())


def test_a_grid_past_the_limit_is_refused_at_once():
    with pytest.raises(ValueError, match="the limit is 100,000,000"):
        plots.grid([[0, 0], [1, 1]], size=7072)
