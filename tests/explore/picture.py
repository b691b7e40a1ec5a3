"""Reads a picture as a student does: find a name in the key, then what looks like it."""

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

LEFT, RIGHT = 0, 1


def _look(line):
    return to_rgb(line.get_color()), line.get_linestyle(), line.get_marker() in ("None", "")


class Picture:
    def __init__(self, explorer):
        self.axes = explorer.figure().axes

    def _key(self, panel, label):
        legend = self.axes[panel].get_legend()
        names = [text.get_text() for text in legend.get_texts()]
        return legend.legend_handles[names.index(label)]

    def curves(self, panel, label):
        """The x and y of every line, or set of points, that is drawn in the style of `label`."""
        key = self._key(panel, label)
        dots = key.get_linestyle() == "None"

        def alike(line: Line2D):
            same_marker = line.get_marker() == key.get_marker()
            return _look(line)[:2] == _look(key)[:2] and (same_marker or not dots)

        return [line.get_xydata().T for line in self.axes[panel].lines if alike(line)]

    def curve(self, panel, label):
        (only,) = self.curves(panel, label)
        return only

    def level(self, panel, label):
        """The height of a horizontal line."""
        (height,) = set(self.curve(panel, label)[1])
        return height

    def band(self, panel, label):
        """The x of a filled band, and its lower and upper edges there."""
        colour = to_rgb(self._key(panel, label).get_facecolor())
        areas = [*self.axes[panel].collections, *self.axes[panel].patches]
        (band,) = (one for one in areas if to_rgb(np.ravel(one.get_facecolor())) == colour)
        return edges(band)

    def marks(self, panel):
        """The x and y of the dots that show where the sliders stand."""
        (dots,) = (line for line in self.axes[panel].lines if line.get_label() == "here")
        return dots.get_xydata().T

    def bars(self, panel):
        """Each tick's label, with the height of the bar drawn last over it."""
        ax = self.axes[panel]
        heights = {round(bar.get_center()[0]): bar.get_height() for bar in ax.patches}
        return {tick.get_text(): heights[at] for at, tick in enumerate(ax.get_xticklabels())}

    def region(self, panel, class_label, points):
        """Which of `points` are tinted in the colour of a class's markers."""
        colour, inside = to_rgb(self._key(panel, class_label).get_color()), 0
        for patch in self.axes[panel].patches:
            if to_rgb(patch.get_facecolor()) == colour:
                for ring in patch.get_path().to_polygons():  # a hole is a ring inside a ring
                    inside = inside + type(patch.get_path())(ring).contains_points(points)
        return np.asarray(inside) % 2 == 1


def edges(band):
    x, y = (band.get_path() if isinstance(band, Patch) else band.get_paths()[0]).vertices.T
    places = np.unique(x)
    return places, *np.transpose([(y[x == one].min(), y[x == one].max()) for one in places])


def sample(picture, panel=LEFT, names=("class 0", "class 1")):
    """The points of each class, as X and y."""
    parts = [picture.curve(panel, name).T for name in names]
    return np.vstack(parts), np.repeat(range(len(parts)), [len(part) for part in parts])
