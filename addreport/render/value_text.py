"""One live value, for a sentence that is not in LaTeX."""

from ..document.model import Document
from ..document.numbers import Number
from ..errors import InputError, suggestion
from .runs import RunSpeller


def value_text(document: Document, key: str) -> str:
    """Keys ignore case, as they do in LaTeX."""
    values = {name.lower(): content for name, content in document.values.items()}
    if (content := values.get(key.lower())) is None:
        raise InputError(f'There is no value "{key}". {suggestion(key, document.values)}')
    return RunSpeller(document, numbered=()).plain([content] if isinstance(content, Number) else content)
