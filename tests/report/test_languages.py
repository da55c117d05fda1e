import re
import tomllib

import pytest

from addreport import analyse, write_report
from addreport.report.language import language
from tests.support import ROOT, pdf_text, sample


def placeholders(code):
    tables = tomllib.loads(
        "".join(
            path.read_text(encoding="utf-8")
            for path in sorted(ROOT.glob(f"addreport/report/languages/{code}/*.toml"))
        )
    )
    return {
        (table, key, form): set(re.findall(r"\{(\w+)", text))
        for table, entries in tables.items()
        for key, entry in entries.items()
        for form, text in (entry if isinstance(entry, dict) else {"": entry}).items()
    }


@pytest.mark.parametrize("code", ["es", "pt", "fr"])
def test_languages_have_the_same_keys_and_placeholders(code):
    assert placeholders(code) == placeholders("en")


@pytest.mark.parametrize("code", ["es", "pt", "fr"])
def test_the_decimal_comma_is_everywhere(code):
    result = analyse(sample(p=4, r=4), bootstrap=50, cross_validate=True, supplementary=sample(5, p=4)[:2])
    write_report(result, language=code, pdf=True)
    text = pdf_text("out/report.pdf")
    assert f"{result.eigenvalues[0]:.3f}".replace(".", ",") in text
    assert re.findall(r"\d\.\d{2}|\b(?:the|and|Axis|Group)\b", text) == []


def test_numbers():
    en, es = language("en"), language("es")
    assert en.numbers([-0.0004, -1.5, float("nan")], 3) == ["0.000", "−1.500", "–"]
    assert [en.p(p) for p in (0.00099, 0.001, 0.04996, 0.0504)] == [
        "<\u00a00.001",
        "0.001",
        "0.0499",
        "0.050",
    ]
    assert (en.count(9999), en.count(12345), es.count(12345)) == ("9999", "12,345", "12\u202f345")
    assert es.join(["V", "IV"]) == "V e IV"
    assert en.aligned(["1.25", "10"]) == ["1.25", "10\u2008\u2007\u2007"]
