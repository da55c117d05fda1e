"""How an option is declared and checked. Flags, TOML keys, keywords and help derive from one field."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, inspect

from ..errors import InputError, suggestion

Names = tuple[str, ...]
Ordinal = Annotated[int, Meta(ge=1)]


def option(
    value: str,
    description: str,
    *,
    path: bool = False,
    commas: bool = True,
    flag: bool = True,
    heading: str = "",
    first: bool = False,
) -> Meta:
    """value shows what to type, and the first sentence of description is enough for a short list.

    path: in a settings file, it starts from that file's folder.
    commas: the flag of a list is cut at commas. Without them, the flag is repeated for each item.
    flag: without one, the option is only a setting and a keyword.
    heading: this option and those after it form a topic of --help, which is named before the colon.
    first: a first report may need it, so --help shows it without a topic.
    """
    extra = {"value": value, "is_path": path, "commas": commas, "has_flag": flag, "heading": heading}
    return Meta(description=description, extra=extra | {"is_first": first})


class Options(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Markup(Options, frozen=True):
    """A display name that its author marks as LaTeX."""

    latex: str


S = TypeVar("S", bound=Options)


class Declaration(msgspec.Struct, frozen=True):
    """One option, as the command line and the docs present it."""

    name: str
    default: Any
    kinds: tuple[inspect.Type, ...]
    value: str
    description: str
    is_path: bool
    commas: bool
    has_flag: bool
    heading: str
    is_first: bool

    @property
    def flag(self) -> str:
        return flag_of(self.name)

    @property
    def usage(self) -> str:
        return f"{self.flag} {self.value}".strip() if self.has_flag else f"{self.name} = {self.value}"

    @property
    def topic(self) -> str:
        return self.heading.partition(":")[0].lower()

    @property
    def help(self) -> str:
        has_default = isinstance(self.default, str | int) and self.default
        is_unsaid = has_default and "by default" not in self.description.lower()
        return f"{self.description} Default: {self.default}." if is_unsaid else self.description


def flag_of(option: str) -> str:
    return "--" + option.rstrip("_").replace("_", "-")


@cache
def declarations(stage: type[Options]) -> tuple[Declaration, ...]:
    return tuple(_declare(stage))


def _declare(stage: type[Options]) -> Iterator[Declaration]:
    struct = inspect.type_info(stage)
    assert isinstance(struct, inspect.StructType)
    heading = stage.__doc__
    for field in struct.fields:
        meta = field.type
        assert isinstance(meta, inspect.Metadata) and meta.extra and meta.extra_json_schema
        kinds = meta.type.types if isinstance(meta.type, inspect.UnionType) else (meta.type,)
        item = getattr(kinds[0], "item_type", kinds[0])
        joint = "|" if item is kinds[0] else ","
        choices = joint.join(map(str, item.values)) if isinstance(item, inspect.LiteralType) else ""
        heading = meta.extra["heading"] or heading
        shown: dict[str, Any] = meta.extra | {"value": meta.extra["value"] or choices, "heading": heading}
        description = meta.extra_json_schema["description"]
        yield Declaration(field.name, field.default, kinds, description=description, **shown)


def check_names(given: Mapping[str, Any], *stages: type[Options], origin: str = "") -> None:
    known = [name for stage in stages for name in stage.__struct_fields__]
    for name in given:
        if name not in known:
            hint = suggestion(name, known, "addreport --help all lists them.")
            raise InputError(f'{origin}"{name}" is not an option here. {hint}')


def _plain(value: Any, option: Declaration) -> Any:
    """Paths, numpy values, and names that are numbers, as the types that TOML would give."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, dict):
        kind = next((kind.value_type for kind in option.kinds if isinstance(kind, inspect.DictType)), None)
        return {str(key): _number(item, kind) for key, item in value.items()}
    if isinstance(kind := option.kinds[0], inspect.VarTupleType):
        items = [value] if isinstance(value, str | int | float) else value
        is_text = isinstance(kind.item_type, inspect.StrType) and isinstance(items, list | tuple)
        return list(map(str, items)) if is_text else items
    return _number(value, next((kind for kind in option.kinds if isinstance(kind, inspect.FloatType)), None))


def _number(value: Any, kind: inspect.Type | None) -> Any:
    """msgspec reads numbers only as JSON spells them, which rules out .2 and 0,2."""
    if isinstance(kind, inspect.FloatType) and not isinstance(value, bool):
        with suppress(TypeError, ValueError):
            return float(value.replace(",", ".") if isinstance(value, str) else value)
    return value


def validate(stage: type[S], given: Mapping[str, Any], *, origin: str = "") -> S:
    """The options of one stage, taken from a mapping that may also hold those of others."""
    values = {o.name: _plain(given[o.name], o) for o in declarations(stage) if o.name in given}
    try:
        return msgspec.convert(values, stage, strict=False)
    except msgspec.ValidationError as error:
        fault, _, place = str(error).rpartition(" - at ")
        name = re.findall(r"\$\.(\w+)", place)[0]
        option = next(option for option in declarations(stage) if option.name == name)
        # The list of choices says more than msgspec's "invalid enum value" does.
        why = "" if "enum" in fault else f" ({fault[0].lower()}{fault[1:]})"
        takes = option.value or "true or false"
        raise InputError(f"{origin}{name} cannot be {values[name]!r}{why}. It takes {takes}.") from None
