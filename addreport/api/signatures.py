"""Shows the options, which are declared elsewhere, to help() and to notebooks as a function's keywords."""

import inspect
from collections.abc import Callable
from typing import Any

from ..options import declarations
from ..options.declaring import Options


def show_keywords(function: Callable[..., Any], *stages: type[Options]) -> None:
    signature = inspect.signature(function)
    own = {name: p for name, p in signature.parameters.items() if p.kind is not p.VAR_KEYWORD}
    options = [option for stage in stages for option in declarations(stage)]
    keywords = [
        inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=option.default)
        for option in options
        if option.name not in own
    ]
    described = "\n".join(f"{option.name}\n    {option.help}" for option in options)
    function.__signature__ = signature.replace(parameters=[*own.values(), *keywords])  # type: ignore[attr-defined]
    function.__doc__ = f"{inspect.getdoc(function)}\n\nOptions\n-------\n{described}"
