"""addreport archive: its flags, and what it says."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..api.archiving import write_archive
from ..options.commands import ArchiveOptions
from ..options.settings import FILE_NAME, Settings, read_settings
from ..output.deposit.depositing import STATEMENT_FILE, Archive


def archive(given: dict[str, Any]) -> str:
    own = {name: given.pop(name) for name in ArchiveOptions.__struct_fields__ if name in given}
    file = Path(given.pop("settings", FILE_NAME))
    stored = read_settings(file) if file.is_file() or file != Path(FILE_NAME) else Settings(None, {}, {})
    return _described(write_archive(stored.overridden_by(given), **own))


def _described(archive: Archive) -> str:
    lines = _listed(f"Wrote {archive.path}, which holds:", archive.files)
    lines.append("In an empty folder, these files rebuild the same results.")
    lines += [f"{file} has other numbers. Build again, so that the paper agrees." for file in archive.stale]
    if archive.unused:
        lines += _listed(
            "Warning: the data hold parts that were not used, and may be private:", archive.unused
        )
        lines.append("To pack only what was used, add --used-only.")
    lines += _listed(
        "These were used, so they are in it. Check that they may be published:", archive.cautions
    )
    if archive.statement_file:
        heading = f"Wrote {archive.statement_file}, the statement for the paper:"
    else:
        heading = f"Your own {archive.path.with_name(STATEMENT_FILE)} is left alone. Our statement would be:"
    return "\n".join([*lines, *_listed(heading, [archive.statement])])


def _listed(heading: str, items: Sequence[str]) -> list[str]:
    return [heading, *(f"  {item}" for item in items)] if items else []
