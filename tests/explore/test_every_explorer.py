"""What holds for everything in explore.ALL."""

import io
import itertools

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.mathtext import MathTextParser
from PIL import Image

from eslhelpers import explore

pytestmark = pytest.mark.parametrize("make", explore.ALL.values(), ids=explore.ALL)


def ends(control):
    return list(getattr(control, "options", ["min", "max"]))


def corners(explorer):
    """Move to every combination of ends, n first, since other controls' ends follow it."""
    names = sorted(explorer.controls, key=lambda name: name != "n")
    for combination in itertools.product(*(ends(explorer.controls[name]) for name in names)):
        for name, end in zip(names, combination, strict=True):
            control = explorer.controls[name]
            if end in ("min", "max"):
                end = getattr(control, end)
                end = control.base**end if hasattr(control, "base") else end
            control.value = end
        yield {name: control.value for name, control in explorer.controls.items()}


@pytest.mark.slow
def test_every_combination_of_ends(make, monkeypatch):
    monkeypatch.setattr(MathTextParser, "parse", None)  # not safe on a widget's thread
    figures = plt.get_fignums()
    explorer = make()
    first = explorer.png, explorer.readout
    for values in corners(explorer):
        assert Image.open(io.BytesIO(explorer.png)).size == (960, 440)
        assert not np.isnan(list(explorer.readout.values())).any(), values
        assert values.get("k", 0) <= values.get("n", np.inf)
    assert explorer.png == make(**values).png, "keywords and moves must lead to the same picture"
    explorer.reset()
    assert (explorer.png, explorer.readout) == first
    assert plt.get_fignums() == figures


@pytest.mark.slow
def test_every_control_changes_the_picture_of_its_own_copy_alone(make):
    explorer, twin = make(), make()
    first = twin.png
    for name, control in explorer.controls.items():
        assert control.description
        if hasattr(control, "options"):
            control.index = (control.index + 1) % len(control.options)
        else:
            assert control.continuous_update
            step = control.step if control.value < control.max else -control.step
            control.value = control.value * 2 if hasattr(control, "base") else control.value + step
        assert explorer.png != first, name
        explorer.reset()
    twin.reset()
    assert twin.png == first


@pytest.mark.slow
def test_looking_ahead_changes_nothing_that_the_reader_has(make):
    explorer, twin = make(), make()
    sliders = {name: one for name, one in twin.controls.items() if hasattr(one, "step")}
    for name, control in sliders.items():
        before = explorer.png, explorer.readout, explorer._dashboard.sharp(1)
        step = control.step if control.value < control.max else -control.step
        control.value = control.value * 2 if hasattr(control, "base") else control.value + step

        explorer._dashboard.look_ahead(name, -1)  # a guess may fail
        explorer._dashboard.look_ahead(name, control.value)
        assert (explorer.png, explorer.readout, explorer._dashboard.sharp(1)) == before, name
        explorer._dashboard.look_ahead(name, control.value)
        explorer.controls[name].value = control.value
        assert (explorer.png, explorer.readout) == (twin.png, twin.readout), name


@pytest.mark.slow
def test_a_bad_starting_value_is_refused(make):
    for name, control in make().controls.items():
        with pytest.raises(ValueError, match="must be"):
            make(**{name: "other" if hasattr(control, "options") else 10**9})
