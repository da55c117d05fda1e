"""What a command was given and has been answered, and how to type all that again."""

import shutil
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from ..common.questions import Answer, with_answers
from ..options.as_flags import quoted, typed_options
from ..options.settings import Settings, toml_key, toml_pair

# These flags are no options of the analysis or the report.
_OF_THE_COMMAND = ("settings", "class_")


class Invocation(Struct, frozen=True):
    command: str
    flags: Mapping[str, Any]
    # The settings file, if there is one, and what it holds.
    file: Path | None = None
    stored: Settings = Settings(None, {}, {})
    answers: tuple[Answer, ...] = ()
    # The name of a further analysis, if stored holds its settings.
    further: str = ""

    def answering(self, answers: Iterable[Answer]) -> Self:
        return replace(self, answers=(*self.answers, *answers))

    @property
    def settings(self) -> Settings:
        given, answered = self._unanswered, self.answered
        options = {"data": given.data, **given.analysis, **given.report, **answered}
        taken_back = {name for name, value in answered.items() if _is_unset(value)}
        return Settings.of({name: value for name, value in options.items() if name not in taken_back})

    @property
    def answered(self) -> dict[str, Any]:
        """The whole value of each option that an answer changed, since a flag replaces a setting."""
        options = with_answers(self._unanswered.analysis, self.answers)
        return {name: options[name] for answer in self.answers for name in answer.options}

    @property
    def _unanswered(self) -> Settings:
        flags = {name: value for name, value in self.flags.items() if name not in _OF_THE_COMMAND}
        return self.stored.overridden_by(flags)

    @property
    def needs_settings(self) -> bool:
        """No flag says what was answered about a variant, or about a further analysis."""
        return "variants" in self.answered or bool(self.further)

    def typed(self) -> str:
        """The command that needs no answers."""
        options = {**self.flags, **self.answered}
        # To take an option back takes a flag only if the settings have it.
        idle = {name for name, own in self.answered.items() if _is_unset(own)} - self.stored.analysis.keys()
        flags = {name: own for name, own in options.items() if name not in {*idle, "data", "variants"}}
        files = map(quoted, self.flags.get("data", ()))
        return " ".join(filter(None, [_program(), self.command, *files, typed_options(flags)]))

    def as_settings(self) -> list[str]:
        """The answers, as lines of the settings file."""
        within = f"analyses.{self.further}." if self.further else ""
        lines = [f"[analyses.{self.further}]"] if self.further else []
        for name, value in self.answered.items():
            if value is None:
                # A further analysis may have inherited it.
                lines.append(toml_pair(name, False) if self.further else f"# Remove {name}.")
            elif name != "variants":
                lines.append(toml_pair(name, value))
        for name, changes in with_answers({}, self.answers).get("variants", {}).items():
            lines += [f"[{within}variants.{toml_key(name)}]", *(toml_pair(*pair) for pair in changes.items())]
        return lines


def _is_unset(value: object) -> bool:
    return value is None or value is False or value == ()


def _program() -> str:
    """As it was started, since it may not be on the PATH."""
    started, on_path = Path(sys.argv[0]), shutil.which("addreport")
    if started.stem != "addreport":
        return f"{quoted(sys.executable)} -m addreport"
    return "addreport" if on_path and Path(on_path).parent == started.parent else quoted(sys.argv[0])
