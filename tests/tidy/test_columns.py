"""Measurements are analysed and bookkeeping is not, whatever either is called."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

from addreport import InputError, analyse
from addreport.common.text import match_columns
from addreport.options.as_flags import quoted
from addreport.tidy import Wanted
from tests.tidy.sheets import (
    ROWS,
    ZONES,
    X,
    as_keywords,
    column,
    decided,
    offered,
    question,
    tidied,
    with_column,
    write,
)

RANDOM = np.random.default_rng(2)
REALS = RANDOM.uniform(3, 9, 24).round(2)


def whole(low, high):
    return RANDOM.integers(low, high + 1, 24)


BOOKKEEPING = [
    ("date", "Año", whole(2010, 2015)),
    ("date", "birth_year", whole(1930, 1990)),
    ("date", "Fecha de muestreo", whole(45000, 45100)),
    ("date", "when", whole(20240301, 20240328)),
    ("date", "mois", whole(1, 12)),
    ("coordinate", "Latitud", REALS),
    ("coordinate", "UTM_E", whole(450000, 460000)),
    ("counter", "X", np.arange(24) + 1),
    ("counter", "k", np.tile(np.arange(8), 3) + 1),
    ("counter", "Fisch", np.delete(np.arange(26), [4, 17])),
    ("counter", "Tier", np.sort(RANDOM.permutation(24).reshape(3, 8)).ravel() + 1),
    ("code", "Juez nº", whole(1, 5)),
    ("code", "Répétition", whole(1, 3)),
    ("code", "PlantID", whole(100, 900)),
    ("code", "Lote", whole(100, 103)),
    ("code", "plant", RANDOM.permutation(24) + 1),
    ("category", "Sexo", whole(1, 2)),
    ("category", "tipo de solo", whole(1, 4)),
    ("category", "soil type", whole(0, 3)),
    ("date", "date", 2015 + whole(0, 47) / 12),
    ("coordinate", "LocationLatitude", REALS),
    ("code", "Run order", RANDOM.permutation(24) + 1),
    ("code", "Campanha", whole(1, 4)),
    ("code", "Chick", np.repeat(np.arange(12), 2) + 1),
    ("design", "dose", np.tile([0.5, 1, 2, 4], 6)),
    ("design", "nitrogen", np.tile([0, 5, 10, 20], 6)),
    ("design", "who", np.concatenate([RANDOM.permutation(8) * 7 for _ in range(3)])),
    ("code", "Photo", 4000 + np.arange(24) ** 2),
    ("date", "Hora", 700 + np.arange(24) % 5 * 100 + np.arange(24) * 2),
    ("category", "Sexe (1=M, 2=F)", np.arange(24) // 5 % 2 + 1),
    ("coordinate", "Coord. X (m)", 350000 + 1000 * REALS),
    ("coordinate", "Norte", 6200000 + 1000 * REALS),
]
# From 1 to 5, unevenly.
FEW = np.resize([2, 1, 3, 5, 1, 4, 2], 24)
DOUBTFUL = [
    *((name, FEW) for name in ("pooled.stratum", "occupation_husb", "field plot", "parcela experimental")),
    ("Nivel", np.repeat([3, 4, 7, 9], 6)),
    ("Time", np.repeat([0, 15, 30, 60], 6)),
    ("Capture time", 600 + FEW * 110),
]
MEASUREMENTS = [
    ("Longitud", REALS),
    ("lat", REALS),
    ("Obs", REALS),
    ("Nº de hojas", whole(3, 9)),
    ("NO", whole(1, 30)),
    ("plant", RANDOM.poisson(3, 24)),
    ("flowering date", whole(120, 180)),
    ("radiocarbon date", whole(21000, 40000)),
    ("Age (year)", whole(1, 30)),
    ("Species", whole(2, 400)),
    ("Group size", whole(1, 9)),
    ("Sample weight", whole(5, 50)),
    ("ID (mm)", whole(3, 9)),
    ("LIPID", whole(3, 9)),
    ("dominance", RANDOM.permutation(24) + 1),
    ("Rank", np.arange(24) + 1),
    ("present", RANDOM.permuted(np.tile([0, 1], (3, 4)), axis=1).ravel()),
    ("percent", [99, *whole(40, 98)[1:]]),
    ("contrast", whole(-1, 1)),
    ("time", whole(5, 200)),
    ("eggs", np.repeat(np.arange(10) + 1, [1, 2, 5, 3, 4, 1, 3, 2, 2, 1])),
    *((name, FEW) for name in ("plot area", "seeds per plot", "n species", "Number of species", "Leaf no.")),
    *(
        (name, FEW)
        for name in ("species richness", "Plantas/parcela", "Level (m)", "I enjoy working in the lab")
    ),
    ("status", FEW % 2),
    ("Day 3", FEW),
    ("herb layer", FEW * 15),
    ("Net", 1000 + np.arange(24) ** 2),
    ("Photo", REALS),
    ("TAG", 80 + np.arange(24) ** 2),
    ("Reaction time", 400 + np.arange(24) ** 2),
    *((name, 150 + np.arange(24) ** 3 % 61) for name in ("surco", "box", "Layer")),
]


@pytest.mark.parametrize(("reason", "name", "cells"), BOOKKEEPING, ids=[case[1] for case in BOOKKEEPING])
def test_bookkeeping_is_named_and_its_option_brings_it_back(reason, name, cells):
    table = tidied(with_column(name, cells), group="zone")
    assert (table.variables, decided(table)[reason].names) == (("a", "b", "c"), (name,))
    kept = tidied(with_column(name, cells), group="zone", **as_keywords(decided(table)[reason].undo))
    assert_allclose(column(kept, name), cells)
    assert kept.variables == ("a", "b", "c", name)


@pytest.mark.parametrize(("name", "cells"), MEASUREMENTS, ids=[case[0] for case in MEASUREMENTS])
def test_measurements_that_resemble_bookkeeping_are_analysed(name, cells):
    assert tidied(with_column(name, cells), group="zone").variables == ("a", "b", "c", name)


@pytest.mark.parametrize(("name", "cells"), DOUBTFUL, ids=[case[0] for case in DOUBTFUL])
def test_a_name_that_only_suggests_codes_is_asked_about(name, cells):
    rows = with_column(name, cells)
    assert f'column "{name}": these numbers may be' in question(rows, group="zone")
    assert tidied(rows, group="zone", keep=[name]).variables == ("a", "b", "c", name)


def placed(name, cells, position, rows=ROWS):
    return [[*row[:position], cell, *row[position:]] for row, cell in zip(rows, [name, *cells], strict=True)]


SCATTERED = 1200 + np.arange(24) ** 3 % 401


@pytest.mark.parametrize("name", ["loc", "band unique", "N° cuve", "Zuchtlinie"])
@pytest.mark.parametrize(("cells", "position"), [(SCATTERED, 0), (FEW * 10, 1), (FEW, 2), (FEW - 1, 2)])
def test_whole_numbers_to_the_left_are_asked_about_whatever_their_name(name, cells, position):
    rows = placed(name, cells, position)
    assert offered(rows, group="zone") == [[{"drop": [name]}, {"keep": [name]}]]
    assert name in tidied(rows, group="zone", keep=[name]).variables
    assert tidied(rows, group="zone", drop=[name]).variables == ("a", "b", "c")


@pytest.mark.parametrize(
    ("name", "cells", "position"),
    [
        *((name, SCATTERED, 1) for name in ("Edad", "wing_mm", "SVL (mm)", "No. of eggs", "poids")),
        ("pulse", SCATTERED, 2),
        ("mites", np.resize([0, 0, 0, 1, 0, 2, 3, 0, 1, 4, 0], 24), 2),
        ("loc", REALS, 1),
        ("loc", FEW, 3),
    ],
)
def test_measurements_may_stand_to_the_left(name, cells, position):
    assert name in tidied(placed(name, cells, position), group="zone").variables


def long_sheet(cells, position):
    """120 rows, with these whole numbers under a name that says nothing."""
    values = np.random.default_rng(3).normal(10, 2, (120, 3)).round(2)
    rows = [["zone", "a", "b", "c"], *([f"z{i % 3}", *values[i]] for i in range(120))]
    return [[*row[:position], cell, *row[position:]] for row, cell in zip(rows, ["qx", *cells], strict=True)]


SHAPES = np.random.default_rng(4)
SERIES_OF_RINGS = np.repeat([41_000, 43_000, 98_000], [100, 17, 3]) + SHAPES.integers(900, size=120)
TAGS = [*SHAPES.choice(np.arange(100, 300), 118, replace=False), 950, 951]


@pytest.mark.parametrize(
    "cells",
    [SHAPES.normal(140, 20, 120).round(), SHAPES.lognormal(7, 1, 120).round(), SHAPES.poisson(2.5, 120)],
    ids=["bell", "skewed", "counts"],
)
def test_numbers_that_thin_out_are_measurements_wherever_they_stand(cells):
    assert "qx" in tidied(long_sheet(cells.astype(int), 0), group="zone").variables


@pytest.mark.parametrize(
    ("cells", "position"),
    [
        (SHAPES.integers(100, 900, 120), 0),
        (SHAPES.permutation(SERIES_OF_RINGS), 0),
        (TAGS, 0),
        (np.repeat([*range(210, 233), 700], [4, 6] * 12), 0),
        (np.sort([*range(1, 31), *SHAPES.integers(1, 31, 90)]), 3),
    ],
    ids=["evenly spread", "long", "never repeated", "in runs", "litters among the measurements"],
)
def test_numbers_that_were_handed_out_are_still_asked_about(cells, position):
    assert "--drop qx" in question(long_sheet(cells, position), group="zone")


def test_codes_to_the_left_make_one_question_whichever_is_answered_first():
    rows = placed(
        "qz", FEW, 2, placed("kv", FEW[::-1], 2, with_column("d", REALS, with_column("e", X[::-1, 0])))
    )
    assert offered(rows, group="zone")[0][0] == {"drop": ["qz", "kv"]}
    assert offered(rows, group="zone", drop=["qz"])[0][0] == {"drop": ["kv"]}


@pytest.mark.parametrize("position", [0, 2, 5])
def test_numbers_that_restate_the_groups_need_no_question(position):
    result = analyse(write(placed("k", np.repeat([1, 2, 3], 8), position)), "zone")
    assert [(item.reason, item.names) for item in result.left_out] == [("restates", ("k",))]


def test_a_factor_of_numbers_is_asked_about():
    frame = pd.DataFrame(ROWS[1:], columns=ROWS[0]).assign(k=pd.Categorical(FEW * 7))
    assert 'column "k": these numbers may be categories' in question(frame, group="zone")


def test_a_count_of_species_is_no_rival_of_the_groups():
    assert tidied(with_column("species richness", FEW)).group_columns == ("zone",)


def test_distinct_whole_numbers_before_the_text_are_asked_about():
    rings = RANDOM.choice(9000, 24, replace=False) + 1000
    rows = [[ring, *row[1:]] for ring, row in zip(["Ring", *rings], ROWS, strict=True)]
    assert "Give --drop Ring if so" in question(rows)
    assert "Give --drop Nest if so" in question(
        [["Nest", *rows[0][1:]], *rows[1:], rows[1][:2] + ROWS[2][2:]]
    )
    rows[0][0] = "Mass (g)"
    assert tidied(rows).variables == ("Mass (g)", "a", "b", "c")


def test_columns_of_uncertainties_are_asked_about_together():
    rows = with_column("Rb Error", REALS / 50, with_column("Rb (ppm)", REALS, with_column("c_sd", REALS / 9)))
    assert 'Give --drop "c_sd,Rb Error" if so' in question(rows)
    assert len(tidied(rows, keep=["c_sd", "Rb Error"]).variables) == 6
    assert len(tidied(with_column("Soil Se", REALS, with_column("Soil S", REALS[::-1]))).variables) == 5


def test_readings_of_one_sample_are_numbered_and_share_its_label():
    readings = [(f"s{k}", j + 1) for k, n in enumerate([3, 3, 2, 3, 3, 2, 4, 2, 2]) for j in range(n)]
    rows = [[*own, *row[1:]] for own, row in zip([("Sample", "Shot"), *readings], ROWS, strict=True)]
    table = tidied(rows, group="zone")
    assert (table.variables, table.label) == (("a", "b", "c"), "Sample")
    assert decided(table)["counter"].names == ("Shot",)


def test_many_classes_are_still_categories():
    rows = with_column("class", RANDOM.integers(100, 120, 96), [ROWS[0], *ROWS[1:] * 4])
    assert decided(tidied(rows, group="zone", keep=["a", "b", "c"]))["category"].names == ("class",)


def test_a_made_up_name_gives_way_to_one_in_the_file():
    rows = [["", "zone", "V1", "V2", "V3"], *ROWS[1:]]
    assert_allclose(column(tidied(rows, variables=["V1:V3"]), "V1"), X[:, 0])


def test_blanks_that_may_be_zeros_are_asked_about():
    def census(absent):
        counts = RANDOM.permuted(np.tile([0, 0, 0, 1, 1, 2, 3, 7], (2, 3)), axis=1)
        poa, carex = ([count or absent for count in species] for species in counts.tolist())
        return with_column("Poa", poa, with_column("Carex", carex))

    assert '"Carex", "Poa" have many empty cells and no 0' in question(census(""), group="zone")
    assert np.isnan(column(tidied(census(""), group="zone", missing=["NA"]), "Poa")).sum() == 9
    assert np.isnan(column(tidied(census("NA"), group="zone"), "Poa")).sum() == 9


def test_a_missing_code_for_a_misspelt_column_is_refused():
    assert 'no column "zome". Did you mean "zone"' in question(ROWS, missing=["zome=99"])


def test_a_length_is_a_longitude_only_beside_a_latitude():
    rows = with_column("Longitud del pico", REALS, with_column("Longitud", -REALS, with_column("Lat", REALS)))
    assert decided(tidied(rows))["coordinate"].names == ("Lat", "Longitud")


@pytest.mark.parametrize(("name", "cells"), [("Tube ID", REALS), ("harvest", whole(2019, 2021))])
def test_a_doubtful_column_is_asked_about(name, cells):
    rows, quoted = with_column(name, cells), f'"{name}"' if " " in name else name
    assert f"Give --drop {quoted} if so, or --keep {quoted} if" in question(rows, group="zone")
    assert name in tidied(rows, group="zone", keep=[name]).variables
    assert decided(tidied(rows, group="zone", drop=[name]))["dropped"].names == (name,)


@pytest.mark.parametrize("form", ["{} g", "{}cm", "{} µg/m³", "R$ {}", "{} °C", "{} ± 0.2", "{} +/- 0.1 kg"])
def test_a_shared_unit_or_an_uncertainty_is_read_and_said(form):
    table = tidied(with_column("m", map(form.format, REALS)))
    assert_allclose(column(table, "m"), REALS)
    assert decided(table).keys() & {"unit", "error"}


def test_units_must_agree():
    cells = [f"{value} {'kg' if i == 4 else 'g'}" for i, value in enumerate(REALS)]
    assert f'line 6, column "m": "{cells[4]}" is not a number like the others, which are in g' in question(
        with_column("m", cells)
    )
    fitted = analyse(pl.DataFrame({"m": [f"{value} g" for value in REALS], "zone": ZONES}))
    with pytest.raises(InputError, match="in kg, and those of the table in g"):
        fitted.predict({"m": ["3 kg"]})


@pytest.mark.parametrize("form", ["{} widgets", "{}a", "{} (0.3)", "~{}"])
def test_measurements_in_disguise_are_not_taken_for_labels(form):
    rows = with_column("m", map(form.format, REALS), [row[1:] for row in ROWS])
    assert "look like measurements" in question(rows)
    assert tidied(rows, id="m").label == "m"


@pytest.mark.parametrize(
    "cells",
    [
        [f"{i}{'mf'[i % 2]}" for i in range(24)],
        ["<18", "18-65", ">65"] * 8,
        [f"{i + 1} mar 2024" for i in range(24)],
    ],
)
def test_labels_and_classes_with_digits_are_text(cells):
    assert decided(tidied(with_column("m", cells), group="zone"))["text"].names == ("m",)


def test_brackets_are_asked_about():
    rows = with_column("m", ["(4.4)", *REALS[1:]])
    assert "--brackets negative, or --brackets plain" in question(rows)
    assert [column(tidied(rows, brackets=way), "m")[0] for way in ("negative", "plain")] == [-4.4, 4.4]


def test_cells_below_a_limit_are_marked_and_words_for_it_get_the_right_advice():
    (chunk,) = (table := tidied(with_column("m", ["<0.10", "≤ 2", *REALS[2:]]))).chunks
    assert list(column(table, "m")[:2]) == [0.1, 2]
    assert np.argwhere(chunk.below.get()).tolist() == [[3, 0], [3, 1]]
    assert "give --below-limit" in question(with_column("m", ["<LOD", *REALS[1:]]))


@pytest.mark.parametrize(("code", "others"), [(99, whole(1, 5)), (-1, whole(100, 150)), (-99, whole(0, 900))])
def test_a_missing_code_is_asked_about(code, others):
    rows = with_column("m", [code, *others[1:]])
    assert f'line 2, column "m": {code} looks like a code' in question(rows, group="zone")
    assert np.isnan(column(tidied(rows, group="zone", missing=[code]), "m")[0])
    assert column(tidied(rows, group="zone", missing=["NA"]), "m")[0] == code


def test_a_code_that_is_real_elsewhere_is_declared_for_its_column():
    rows = with_column("q", [99, *whole(1, 5)[1:]], with_column("mass", [99, 80, 120] * 8))
    assert "Give --missing q=99 if" in question(rows, group="zone", keep=["mass"])
    table = tidied(rows, group="zone", keep=["mass"], missing=["q=99"])
    assert (np.isnan(column(table, "q")[0]), column(table, "mass")[0]) == (True, 99)


def test_nine_is_a_code_across_the_items_of_a_scale():
    rows = ROWS
    for item in ("q1", "q2", "q3"):
        rows = with_column(item, [9, *whole(1, 5)[1:]], rows)
    assert f"Give --missing {quoted('q1=9,q2=9,q3=9')} if" in question(rows, group="zone")


def test_all_doubts_come_in_one_message():
    rows = with_column("Tube ID", REALS, with_column("m", [999, *REALS[1:]]))
    rows = [*rows, ["s25", "unassigned", "lost", 9, 9, 4, 4], ["Mean", "", 1, 2, 3, 4, 5]]
    first, *questions = question(rows).splitlines()
    assert first.startswith("5 questions need an answer.")
    options = [
        "--drop-rows 27",
        '--keep "Tube ID"',
        "--missing lost",
        "--missing 999",
        "--unknown unassigned",
    ]
    assert all(option in line for option, line in zip(options, questions, strict=True))
    settled = tidied(rows, drop_rows=[27], keep=["Tube ID"], missing=["lost", "999"], unknown=["unassigned"])
    assert settled.rows == 25


def test_arrays_get_no_guesses_and_frames_none_about_rows():
    values = np.column_stack([X, np.arange(24) + 2001, [999, *REALS[1:]]])
    result = analyse(values, ["AA", "Aa", "NA"] * 8, names=["a", "b", "c", "year", "m"])
    assert (len(result.variables), result.groups) == (5, ("AA", "Aa", "NA"))
    with pytest.raises(InputError, match="Give --group V4"):
        analyse(np.column_stack([X, [0, 1] * 12]))
    frame = pd.DataFrame([*ROWS[1:], ["Mean", "west", *X[16:].mean(0)]], columns=ROWS[0]).assign(year=2020)
    table = tidied(frame)
    assert (table.rows, table.variables) == (25, ("a", "b", "c"))


def test_columns_that_later_stages_name():
    rows = with_column("tank", whole(1, 4), with_column("size", REALS, with_column("n", whole(1, 9))))
    table = tidied(rows, Wanted(consulted=("a", "tank"), measured=("size",), counts="n"), group="zone")
    assert (table.variables, table.counts, list(table.factors)) == (("a", "b", "c"), "n", ["name", "tank"])
    assert_allclose(column(table, "size"), REALS)
    assert table.cells(table.chunks[0], "tank").to_list() == [str(row[-1]) for row in rows[1:]]
    assert_allclose(column(table, "tank"), [row[-1] for row in rows[1:]])


def test_ranges():
    columns = ["C14:0", "C16:0", "C18:1", "a", "b", "a:b"]
    assert match_columns(["c14:0:C18:1", "a:b"], columns, "--drop") == [*columns[:3], "a:b"]
    assert match_columns(["b : C18:1"], columns, "--drop") == ["C18:1", "a", "b"]
    with pytest.raises(InputError, match='--drop: there is no column "z"'):
        match_columns(["a:z"], columns, "--drop")
    assert tidied(
        with_column("d", REALS, [row[::-1] for row in ROWS]), group="zone", id="name", variables=["b:d"]
    ).variables == ("b", "a", "d")


def test_infinity_can_be_declared_missing():
    frame = {"zone": ZONES, "a": [np.inf, *REALS[1:]]}
    assert "Give --missing inf" in question(frame)
    assert analyse(frame, missing=["inf"]).n == 23


def test_coordinates_with_three_decimals_are_not_thousands():
    rows = with_column("Latitud", [f"{value + 0.001:.3f}" for value in REALS])
    assert "coordinate" in decided(tidied([[str(cell).replace(".", ",") for cell in row] for row in rows]))


def test_results_saved_by_an_earlier_analysis_are_asked_about():
    rows = with_column("Dis1_2", REALS / 10, with_column("Dis_1", FEW))
    assert f"Give --drop {quoted('Dis_1,Dis1_2')} if so" in question(rows, group="zone")
    assert len(tidied(rows, group="zone", keep=["Dis_1", "Dis1_2"]).variables) == 5


def test_row_names_beside_groups_called_v1_are_no_second_table():
    assert tidied([["", "V1", "a", "b", "c"], *ROWS[1:]], group="V1").variables == ("a", "b", "c")


@pytest.mark.parametrize("names", ["xy", "XY", ("Este (m)", "Norte (m)")])
@pytest.mark.parametrize(
    "points",
    [
        (np.arange(24) // 4 * 10, np.arange(24) % 4 * 2.5),
        (45000 + 100 * REALS, 82000 + 30 * X[:, 0]),
        ((-3.7 + REALS / 70).round(5), (40.4 + X[:, 0] / 70).round(5)),
    ],
)
def test_a_bare_pair_is_asked_about_if_its_numbers_are_those_of_places(names, points):
    rows = with_column(names[1], points[1], with_column(names[0], points[0]))
    assert f'may be map coordinates (likewise in "{names[1]}")' in question(rows, group="zone")
    assert len(tidied(rows, group="zone", keep=list(names)).variables) == 5


@pytest.mark.parametrize("seed", range(10))
def test_measurements_called_x_y_and_z_are_analysed(seed):
    random, shape = np.random.default_rng(seed), (24, 3)
    for values in (
        random.integers(1, 6, shape),
        random.normal(20, 0.2, shape).round(2),
        random.normal(0, 0.2, shape),
        random.normal(1200, 30, shape).round(),
        random.lognormal(10, 0.3, shape).round(),
    ):
        rows = [["zone", *"xyz"], *([zone, *row] for zone, row in zip(ZONES, values, strict=True))]
        assert tidied(rows, group="zone").variables == tuple("xyz")
