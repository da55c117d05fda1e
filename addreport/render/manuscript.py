"""A report recast as a paper: abstract, methods and results, with the exhibits that its author chose."""

from collections.abc import Iterable

from msgspec.structs import replace

from ..document.model import Chapter, Document, Exhibit, Paragraph
from ..errors import InputError, suggestion

# Each of the Document's texts, with the word that heads it.
_PARTS = {"summary": "abstract", "methods": "methods", "results": "results"}


def chosen_exhibits(document: Document, names: Iterable[str], option: str) -> dict[str, Exhibit]:
    for name in names:
        if name not in document.exhibits:
            advice = suggestion(name, document.exhibits)
            raise InputError(f'{option}: there is no table or figure "{name}". {advice}')
    return {name: document.exhibits[name] for name in names}


def as_manuscript(document: Document, names: Iterable[str]) -> Document:
    """Each exhibit follows the paragraph that first cites it, and those that none cites come last."""
    unplaced = chosen_exhibits(document, names, "--manuscript")
    parts: dict[str, list[Paragraph | Exhibit]] = {part: [] for part in _PARTS}
    for part, blocks in parts.items():
        for paragraph in document.texts[part]:
            cited = (name for sentence in paragraph.sentences for name in sentence.exhibits)
            blocks += [paragraph, *(unplaced.pop(name) for name in cited if name in unplaced)]
    parts["results"] += unplaced.values()
    chapters = [Chapter(part, (document.words[word],), parts[part]) for part, word in _PARTS.items()]
    return replace(document, chapters=chapters)
