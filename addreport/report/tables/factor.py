"""A second factor: the tests of the three terms."""

from collections.abc import Iterator

import numpy as np

from ...analysis.inference.terms import TERMS, Terms
from ...document.inline import Text, maths, text
from ...document.table import Column, Table
from .. import phrases
from .builder import Builder


def tables(build: Builder) -> Iterator[Table]:
    if terms := build.analysis.inference.terms:
        yield _terms(build, terms)
        yield _variable_terms(build, terms)


def _names(build: Builder) -> list[Text]:
    groups, factor = build.names.column(build.context.dataset.group_column).name, build.names.factor.name
    return [groups, factor, text(groups, " × ", factor)]


def _terms(build: Builder, terms: Terms) -> Table:
    say, test = build.say, terms.classical
    columns: list[Column] = [
        build.quantity("term.TERM.wilks", "wilks", maths("Λ")),
        *build.f_test(test.f, test.df1, test.df2),
        build.p_values("rao-p", test.p),
        build.quantity("term.TERM.effect", "effect"),
    ]
    if reasons := phrases.corrections(build.context):
        columns.append(build.quantity("term.TERM.p", "p", build.head("corrected_p")))
    components = build.context.claims.components
    return build.table(
        "terms",
        [build.named("term", list(zip(map(str, TERMS), _names(build), strict=True)))],
        columns,
        say("note.terms"),
        say("note.on_components") if components else (),
        say("note.rests_on_corrected", reasons=reasons) if reasons else (),
        say("note.test_untested") if np.isnan(terms.p).any() else (),
    )


def _variable_terms(build: Builder, terms: Terms) -> Table:
    shown, evidence = build.context.table_variables.tolist(), build.context.claims.variable_tests
    columns = [
        build.numbers(f"p.{term}", p[shown], build.p, name, maths("p"))
        for term, name, p in zip(TERMS, _names(build), terms.variable_p, strict=True)
    ]
    stub = build.named("variable", build.variable_rows(shown))
    notes = (build.variable_test_note(evidence.method), build.variables_note(len(shown)))
    return build.table("variable-terms", [stub], columns, *notes)
