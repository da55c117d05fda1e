import numpy as np
import pytest

from addreport import InputError, analyse
from tests.analysis.simulating import repeat


def spectra(names, smooth=True):
    """The second group has a peak over the 31st to the 40th variable."""
    random, groups = np.random.default_rng(0), repeat([15, 15])
    values = 0.1 * random.normal(size=(30, len(names))) + smooth * 0.3 * random.normal(size=(30, 1))
    values[groups == 1, 30:40] += 3
    return analyse(values, groups, names=names)


def words(result, name, **options):
    return " ".join(result.latex(name, **options).replace("~", " ").replace("--", "–").split())


@pytest.mark.parametrize(
    ("name", "smooth", "options", "band"),
    [
        ("{}", False, {}, "460–478"),
        ("X{}", False, {"scale": "Wavelength (nm)"}, "460–478 nm"),
        ("{} nm", False, {}, "460–478 nm"),
        ("band_{}", True, {}, "460–478"),
        ("{}.5", False, {"language": "es"}, "460,5–478,5"),
    ],
)
def test_bands_are_named_along_a_scale(name, smooth, options, band):
    result = spectra([name.format(400 + 2 * j) for j in range(100)], smooth)
    assert f" {band}." in words(result, "summary", **options)
    assert "addplot" in result.latex("spectra", **options)


@pytest.mark.parametrize("name", ["OTU{}", "v{}"])
def test_numbered_features_are_no_scale(name):
    result = spectra([name.format(j + 1) for j in range(100)], smooth=False)
    assert "band" not in words(result, "summary")
    assert result.table("correlations").height == 20
    assert "Of the 100 variables" in words(result, "correlations")


def test_a_scale_that_descends_is_drawn_so():
    axes = spectra([str(4000 - 10 * j) for j in range(100)]).figure("spectra").axes[0]
    ticks = [int(tick.get_text().replace(",", "")) for tick in axes.get_xticklabels()]
    assert ticks == sorted(ticks, reverse=True)
    assert len(ticks) > 2


def test_a_declared_scale_needs_numbers():
    with pytest.raises(InputError, match="--scale needs"):
        spectra([f"{chr(97 + j % 26)}{j}" for j in range(50)]).latex("summary", scale="Mass")
