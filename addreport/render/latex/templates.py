"""The Jinja environment, in which every string is escaped unless it is trusted."""

import re
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from itertools import chain
from pathlib import Path
from typing import Any

import jinja2

from ...document.inline import Inline, Text, UserLatex, plain, text
from ...document.numbers import Notation
from ...errors import InputError
from .escape import Escaper, Latex, pdf_string
from .inline_text import Speller
from .template_cache import TemplateCache

BUILT_IN = Path(str(files("addreport.templates")))
SUFFIX = ".j2"


class _Environment(jinja2.Environment):
    # Macros and blocks are joined here. Without this, their output would be escaped again.
    @staticmethod
    def concat(pieces: Iterable[str]) -> str:
        return Latex("".join(pieces))


def fixed(value: float, decimals: int = 2) -> Latex:
    """A length or a coordinate. TeX reads no exponents."""
    return Latex(f"{value:z.{decimals}f}")


def pairs(points: Any, decimals: int = 2, to_a_line: int | None = None) -> Latex:
    """In one formatting, since there may be thousands."""
    rows = points.tolist() if hasattr(points, "tolist") else points
    pair, step = f"({{:z.{decimals}f}},{{:z.{decimals}f}})", to_a_line or len(rows) or 1
    pattern = "\n".join(pair * min(step, len(rows) - start) for start in range(0, len(rows), step))
    return Latex(pattern.format(*chain.from_iterable(rows)))


def each_pair(points: Any, decimals: int = 2) -> list[Latex]:
    return list(map(Latex, pairs(points, decimals, 1).splitlines()))


class Templates:
    def __init__(self, folder: str | None, notation: Notation | None = None) -> None:
        self.escape = Escaper()
        self.spell = Speller(self.escape, notation or Notation())
        self._folder = Path(folder) if folder else None
        if self._folder and not self._folder.is_dir():
            raise InputError(
                f"--templates: {folder} is not a folder. Make one with: addreport templates FOLDER"
            )
        self._search = [*filter(None, [self._folder]), BUILT_IN]
        built_in = jinja2.PrefixLoader({"built-in": jinja2.FileSystemLoader(BUILT_IN)})
        self._environment = _Environment(
            loader=jinja2.ChoiceLoader([jinja2.FileSystemLoader(self._search), built_in]),
            block_start_string="<%",
            block_end_string="%>",
            variable_start_string="<<",
            variable_end_string=">>",
            comment_start_string="<#",
            comment_end_string="#>",
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            undefined=jinja2.StrictUndefined,
            finalize=self._finalize,
            auto_reload=False,
            bytecode_cache=TemplateCache(),
        )
        self._environment.filters.update(
            fixed=fixed, pairs=pairs, each_pair=each_pair, latex=Latex, pdf_string=self._pdf_string
        )

    # Asking for a context stops Jinja from escaping constants once, into its cache of compiled templates.
    @jinja2.pass_eval_context
    def _finalize(self, _: object, value: object) -> object:
        if isinstance(value, (Latex, int, jinja2.Undefined)):
            return value
        if isinstance(value, str):
            return self.escape(value)
        parts = value if isinstance(value, tuple) else (value,)
        if all(isinstance(part, Inline) for part in parts):
            return self.spell(parts)
        raise TypeError(
            f"cannot print a {type(value).__name__}; give text, or a number through the filter fixed"
        )

    def _pdf_string(self, content: str | Text) -> Latex:
        parts = (
            re.sub(r"[\\${}^_]", "", part.source) if isinstance(part, UserLatex) else part
            for part in text(content)
        )
        return pdf_string(plain(parts, self.spell.notation))

    def render(self, name: str, /, **values: Any) -> Latex:
        with self._blaming_the_template():
            return Latex(self._environment.get_template(name + SUFFIX).render(values))

    def macro(self, template: str, name: str) -> Callable[..., Latex]:
        found: Callable[..., Latex] = getattr(self._environment.get_template(template + SUFFIX).module, name)
        return found

    def sources(self) -> list[Path]:
        """What the output depends on. The user's folder is there so that a new override is noticed."""
        found = [path for folder in self._search for path in sorted(folder.rglob(f"*{SUFFIX}"))]
        folders = [self._folder, *(path.parent for path in found if BUILT_IN not in path.parents)]
        return [*dict.fromkeys(filter(None, folders)), *found]

    @contextmanager
    def _blaming_the_template(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            if not self._folder:
                raise
            frames = traceback.extract_tb(error.__traceback__)
            places = [frame for frame in frames if frame.filename.endswith(SUFFIX)]
            own = [frame for frame in places if BUILT_IN not in Path(frame.filename).parents] or places
            place = f"{own[-1].filename}, line {own[-1].lineno}" if own else str(self._folder)
            message = getattr(error, "message", None) or error
            raise InputError(
                f"{place}: {str(message).rstrip('.')}. Mend the template or remove it."
            ) from None
