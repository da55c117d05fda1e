"""Sentences with their references and citations: settled in the report, and live in fragments."""

from collections.abc import Iterable, Mapping

from ...document.inline import Citation, Reference, Value
from ...document.model import Document, Exhibit, Paragraph, kind_of
from . import symbols
from .escape import Escaper, Latex
from .inline_text import Speller


def label_of(exhibit: Exhibit, analysis: str | None = None) -> str:
    """tab:eigenvalues, or tab:NAME:eigenvalues for an analysis that has a name."""
    return ":".join(filter(None, [kind_of(exhibit)[:3], analysis, exhibit.name]))


class ReportSpeller(Speller):
    def __init__(self, escape: Escaper, document: Document) -> None:
        super().__init__(escape, document.notation)
        self._words = document.words
        self._printed = {exhibit.name: exhibit for exhibit in document.printed}

    def sentences(self, paragraph: Paragraph) -> list[Latex]:
        return [self(sentence.text) for sentence in paragraph.sentences]

    def _reference(self, reference: Reference) -> str:
        labels: dict[str, list[str]] = {}
        for name, exhibit in self._printed.items():
            if name in reference.names:
                labels.setdefault(kind_of(exhibit), []).append(symbols.REF % label_of(exhibit))
        semicolon = self.escape(self._words["semicolon"])
        listed = semicolon.join(self._listed(kind, references) for kind, references in labels.items())
        return listed and (semicolon + listed if reference.joined else f" ({listed})")

    def _listed(self, kind: str, references: list[str]) -> str:
        *others, last = references
        if not others:
            return self.escape(f"{self._words[kind]}\u00a0") + last
        start, end = f"{self._words[kind + 's']}\u00a0", f" {self._words['and']}\u00a0"
        return self.escape(start) + ", ".join(others) + self.escape(end) + last

    def _citation(self, citation: Citation) -> str:
        return (symbols.CITE_YEAR if citation.year_only else symbols.CITE) % ",".join(citation.keys)


class FragmentSpeller(Speller):
    """TeX looks up the values, and which exhibits the host has labelled."""

    def __init__(self, escape: Escaper, document: Document, analysis: str | None) -> None:
        super().__init__(escape, document.notation)
        self._exhibits: Mapping[str, Exhibit] = document.exhibits
        self._analysis = analysis

    def sentences(self, paragraph: Paragraph) -> list[Latex]:
        return [self(sentence.text) for sentence in paragraph.sentences]

    def _labels(self, names: Iterable[str]) -> str:
        return ",".join(label_of(self._exhibits[n], self._analysis) for n in names if n in self._exhibits)

    def _value(self, value: Value) -> str:
        if self._analysis:
            return symbols.NAMED_VALUE % (self._analysis, value.key)
        return symbols.VALUE % value.key

    def _value_in_maths(self, value: Value) -> str:
        return self._value(value)

    def _reference(self, reference: Reference) -> str:
        labels = self._labels(reference.names)
        return labels and (symbols.SEE_JOINED if reference.joined else symbols.SEE) % labels

    def _citation(self, citation: Citation) -> str:
        return (symbols.CITE_YEAR if citation.year_only else symbols.CITE_IN_BRACKETS) % ",".join(
            citation.keys
        )
