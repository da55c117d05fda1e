"""The Jinja environment of HTML, SVG and Word's XML, in which every string is escaped."""

from functools import cache

import jinja2

from .latex.template_cache import TemplateCache


@cache
def environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("addreport.templates", ""),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        bytecode_cache=TemplateCache(),
    )


def render(template: str, /, **values: object) -> str:
    return environment().get_template(template).render(values)
