"""Writes SYNTHETIC.xlsx: trace elements of invented obsidian samples, as a laboratory might send them."""

from datetime import datetime
from pathlib import Path

import numpy as np
from openpyxl import Workbook

ELEMENTS = ["Rb", "Sr", "Y", "Zr", "Nb", "Ba"]
# Typical concentrations in ppm, and how many samples each source has.
SOURCES = {
    "Ridge": ([150, 62, 24, 130, 15, 420], 12),
    "Crater": ([128, 78, 22, 155, 13, 510], 11),
    "Gorge": ([165, 49, 31, 160, 19, 350], 10),
    "Shore": ([142, 70, 28, 118, 11, 380], 9),
}
DETECTION_LIMITS = {"Nb": 10}
# Standard deviations of the logarithms: between the samples of a source, and between readings of one.
BETWEEN_SAMPLES, BETWEEN_READINGS = 0.11, 0.035
READINGS = 3
CONTAMINATED = "CR-07"

random = np.random.default_rng(4)


def readings(typical: list[int]) -> list[list[object]]:
    sample = typical * random.lognormal(0, BETWEEN_SAMPLES, len(ELEMENTS))
    rows = sample * random.lognormal(0, BETWEEN_READINGS, (READINGS, len(ELEMENTS)))
    return [[reported(*cell) for cell in zip(ELEMENTS, row.tolist(), strict=True)] for row in rows]


def reported(element: str, ppm: float) -> object:
    if random.random() < 0.008:
        return None
    limit = DETECTION_LIMITS.get(element, 0)
    return f"<{limit}" if ppm < limit else round(ppm, 1)


def main() -> None:
    book = Workbook()
    book.properties.creator, book.properties.created = None, datetime(2000, 1, 1)
    columns = [f"{element} (ppm)" for element in ELEMENTS]
    sources = book.worksheets[0]
    sources.title = "Sources"
    sources.append(["SYNTHETIC DATA: no value is a measurement"])
    sources.append([])
    sources.append(["Sample", "Reading", "Source", *columns, "Remarks"])
    for source, (typical, count) in SOURCES.items():
        for number in range(1, count + 1):
            label = f"{source[:2].upper()}-{number:02}"
            soiled = label == CONTAMINATED
            rows = readings([*typical[:-1], 3 * typical[-1]] if soiled else typical)
            for reading, row in enumerate(rows, 1):
                sources.append([label, reading, source, *row, "soil on the surface" if soiled else None])
    artefacts = book.create_sheet("Artefacts")
    artefacts.append(["Sample", "Reading", *columns])
    origins = [SOURCES[name][0] for name in ("Ridge", "Gorge", "Ridge", "Crater", "Shore")]
    # The last artefact comes from a source that was not sampled.
    for number, typical in enumerate([*origins, [95, 140, 16, 210, 24, 800]], 1):
        for reading, row in enumerate(readings(typical), 1):
            artefacts.append([f"A{number}", reading, *row])
    book.save(Path(__file__).with_name("SYNTHETIC.xlsx"))


if __name__ == "__main__":
    main()
