"""Synthetic sheets whose figures are crowded."""

import numpy as np
import polars as pl

_IONS = "pH EC Ca²⁺ Mg²⁺ Na⁺ K⁺ HCO₃⁻ Cl⁻ SO₄²⁻ NO₃⁻ F⁻ Br⁻ SiO₂ As B Li Sr Fe Mn U"
IONS = _IONS.split()
TRAITS = [
    f"{part} {size}" for part in ("Leaf", "Petiole", "Involucre", "Achene") for size in ("length", "width")
]
TYPES = ["Holotype of C. alba", "Lectotype of C. bruna", "Isotype of C. clara"]


def water(wells=54, springs=6, effect=1.0):
    """Ions that rise together, in four aquifers. The springs have none."""
    random, groups = np.random.default_rng(1), np.arange(wells + springs) % 4
    loadings = 0.3 * random.normal(size=(3, len(IONS)))
    loadings[0, [1, 4, 7, 10, 11, 13, 14, 15]], loadings[1, [2, 3, 6, 16]] = 0.9, 0.8
    centres = effect * np.array([[-1.5, 0, 0], [0, 1.3, 0.5], [1.6, -0.3, 0], [0, -1, -1]])
    logs = (centres[groups] + 0.45 * random.normal(size=(len(groups), 3))) @ loadings
    values = np.exp(logs + 0.35 * random.normal(size=logs.shape) + random.uniform(1, 5, len(IONS))).round(3)
    aquifers = np.array(["Alluvial", "Carbonate", "Volcanic", "Basement"])[groups[:wells]].tolist()
    labels = [f"PZ-{i + 1}" for i in range(wells)] + [f"Spring {i + 1}" for i in range(springs)]
    measured = dict(zip(IONS, values.T, strict=True))
    return pl.DataFrame({"Well": labels, "Aquifer": aquifers + [None] * springs} | measured)


def herbarium():
    """150 specimens of three taxa. A type lies in the thick of each, and two specimens are unidentified."""
    random, groups = np.random.default_rng(2), np.arange(155) % 3
    centres = random.normal(size=(3, len(TRAITS)))
    values = centres[groups] + random.normal(size=(155, len(TRAITS)))
    values[150:153] = centres
    labels = [f"MA {1000 + i}" for i in range(150)] + TYPES + ["indet. 1", "indet. 2"]
    taxa = np.array(["C. alba", "C. bruna", "C. clara"])[groups[:150]].tolist() + [None] * 5
    measured = dict(zip(TRAITS, (20 + 2 * values).round(1).T, strict=True))
    glands = (random.random(155) < np.array([0.1, 0.8, 0.4])[groups]).astype(int)
    return pl.DataFrame({"Voucher": labels, "Taxon": taxa} | measured | {"Glands": glands})
