"""Each method opens with its definition, in examples that hold it equal to the real thing."""

import doctest
import inspect

import pytest

import eslhelpers as esl

NAMES = [name for name in esl.__all__ if hasattr(getattr(esl, name), "fit")]


@pytest.mark.parametrize("name", [*NAMES, "bias_variance"])
def test_the_definition(name):
    method = getattr(esl, name)
    names = vars(inspect.getmodule(method)).copy()
    examples = doctest.DocTestParser().get_doctest(method.__doc__, names, name, None, 0)
    result = doctest.DocTestRunner().run(examples)
    assert result.failed == 0 and result.attempted >= 4
