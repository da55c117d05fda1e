import re

import numpy as np
import pytest

from addreport import analyse
from tests.analysis.simulating import noise


def printed(result, **options):
    """Each row of the table, as a reader copies it."""
    rows = re.findall(r"^\s*(\S.*?)\s*&\s*(-?[\d.]+) \\\\", result.latex("function", **options), re.MULTILINE)
    return {name.replace("~", " "): float(number) for name, number in rows}


@pytest.mark.parametrize("scaling", ["total", "within"])
@pytest.mark.parametrize("priors", ["proportional", {"a": 0.8, "b": 0.2}])
def test_the_printed_function_and_cut_off_allocate_as_the_rule_does(scaling, priors):
    random = np.random.default_rng(0)
    values, groups = noise(random, [70, 40], 2)
    age, is_male = random.uniform(1, 9, 110), random.random(110) < 0.5
    mass, wing = (
        np.exp(7 + 0.1 * (values[:, 0] + groups + age)),
        0.02 + 0.001 * (values[:, 1] + groups + is_male),
    )
    data = {
        "kind": np.array(["a", "b"])[groups],
        "mass": mass,
        "wing": wing,
        "age": age,
        "sex": np.where(is_male, "m", "f"),
    }
    result = analyse(
        data, "kind", transform={"mass": "log"}, adjust=["age", "sex"], scaling=scaling, priors=priors
    )
    function = printed(result)
    terms = {
        "ln mass": np.log(mass),
        "wing": wing,
        "age": age,
        "sex: m": is_male,
        "sex: f": ~is_male,
        "Constant": 1,
    }
    cut_off = function.pop("Cut-off")
    scores = sum(number * terms[name] for name, number in function.items())
    above, below = re.findall(r"to group.([ab])\b", result.latex("function"))
    assert np.where(scores > cut_off, above, below).tolist() == result.scores()["allocated"].to_list()
    assert np.abs(scores - result.individual_coordinates[:, 0]).max() < 0.02
