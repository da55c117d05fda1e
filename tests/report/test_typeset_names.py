import pytest

from addreport.report.sentence_names import in_sentence
from addreport.report.typeset_names import typeset

TYPESET = {
    "temp_min": "Temp min",
    "flow_ml_min": "Flow (mL/min)",
    "SO42-": "SO₄²⁻",
    "SO4-2": "SO₄²⁻",
    "SO4 2-": "SO₄²⁻",
    "SO4": "SO₄",
    "NO3-": "NO₃⁻",
    "NO3-N": "NO₃-N",
    "NH4+ (mg/L)": "NH₄⁺ (mg/L)",
    "HCO3_mg_L": "HCO₃ (mg/L)",
    "Ca2+": "Ca²⁺",
    "Ca++": "Ca²⁺",
    "F-": "F⁻",
    "Na+/K+": "Na⁺/K⁺",
    "Fe2O3": "Fe₂O₃",
    "pCO2": "pCO₂",
    "δ18O": "δ¹⁸O",
    "d13C (permil)": "δ¹³C (‰)",
    "87Sr/86Sr": "⁸⁷Sr/⁸⁶Sr",
    "bill_length_mm": "Bill length (mm)",
    "Sepal.Length": "Sepal length",
    "leafArea_cm2": "Leaf area (cm²)",
    "EC (uS/cm)": "EC (µS/cm)",
    "EC_uS_cm": "EC (µS/cm)",
    "Alkalinity (mg L-1)": "Alkalinity (mg L⁻¹)",
    "Hardness (mg CaCO3/L)": "Hardness (mg CaCO₃/L)",
    "wing_L": "Wing L",
    "longitud_del_pico": "Longitud del pico",
}
UNCHANGED = [
    "pH",
    "V2",
    "PC2",
    "B12",
    "C16:0",
    "C18",
    "TDS",
    "Fe(III)",
    "Mass (2)",
    "S3",
    "x1",
    "Secchi depth",
    "H1",
    "_",
]


@pytest.mark.parametrize(("name", "expected"), [*TYPESET.items(), *zip(UNCHANGED, UNCHANGED, strict=True)])
def test_names_are_set_as_a_journal_would(name, expected):
    assert typeset(name) == expected
    assert typeset(expected) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Longitud del pico", "longitud del pico"),
        ("Bill Length", "bill length"),
        ("Total N", "total N"),
        ("Age", "age"),
        *(
            (name, name)
            for name in ("Secchi depth", "Ca", "Alk", "TDS", "pH", "Na excess", "δ¹⁸O", "BodyMass")
        ),
    ],
)
def test_only_a_capital_that_opens_a_name_is_lowered(name, expected):
    assert in_sentence(name) == expected
