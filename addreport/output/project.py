"""Files that are handed to the user to edit: a new project, and copies of the templates."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from ..analysis.result import Analysis
from ..errors import InputError
from ..options import STAGES, ReportOptions, validate
from ..options.settings import FILE_NAME, FORMAT
from ..render.latex.environment import BUILT_IN, SUFFIX
from ..render.latex.files import Renderer
from ..report.compose import compose


def start_project(analysis: Analysis, data: str, given: Mapping[str, Any]) -> list[Path]:
    if not analysis.dataset.files:
        raise InputError("A project is rebuilt from a file. Save the data, and give its name.")
    chosen = {**given, "group": analysis.dataset.group_column}
    options = validate(ReportOptions, chosen)
    if not all(char.isascii() and (char.isalnum() or char in "-_./") for char in options.out):
        raise InputError(
            f'--out: TeX and make cannot share "{options.out}". Use letters, digits and hyphens.'
        )
    document = compose(analysis, options)
    renderer = Renderer(document, options)
    renderer.report()
    checked = {
        key: value for stage in STAGES for key, value in msgspec.to_builtins(validate(stage, chosen)).items()
    }
    settings = {
        "format": FORMAT,
        "data": data,
        **{key: value for key, value in checked.items() if key in chosen},
    }
    templates = renderer.templates
    contents = {
        Path(FILE_NAME): "".join(f"{key} = {_toml(value)}\n" for key, value in settings.items()),
        **{
            Path(name): templates.render(
                f"project/{name}", document=document, options=options, engine=renderer.engine
            )
            for name in ("Makefile", "paper.tex")
        },
    }
    return _create({path: text.encode() for path, text in contents.items()})


def copy_templates(folder: Path) -> list[Path]:
    sources = sorted(BUILT_IN.rglob(f"*{SUFFIX}"))
    return _create({folder / source.relative_to(BUILT_IN): source.read_bytes() for source in sources})


def _create(contents: Mapping[Path, bytes]) -> list[Path]:
    for path in contents:
        if path.exists() or path.is_symlink():
            raise InputError(f"{path} exists, and would be overwritten. Move it, or use another folder.")
    for path, content in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return list(contents)


def _toml(value: object) -> str:
    """JSON's strings, numbers and lists are also TOML's."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_toml(key)} = {_toml(item)}" for key, item in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)
