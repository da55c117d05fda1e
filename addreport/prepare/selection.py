"""The limit on the length of a name."""

from ..common import limits
from ..errors import InputError


def check_length(label: str, source: str) -> None:
    if len(label) > limits.LABEL_LENGTH:
        raise InputError(
            f'{source}: "{label[:40]}…" has {len(label)} characters, and the limit for a name is '
            f"{limits.LABEL_LENGTH}. Shorten it, or choose other labels with --id."
        )
