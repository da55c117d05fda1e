"""Sizes past which a run is refused, before memory is spent."""

GROUPS = 200
CATEGORIES = 200
LABEL_LENGTH = 200
VARIABLES = 2_000
VARIABLES_WITH_COMPONENTS = 100_000
# Numbers held at once: groups × variables², or rows × variables past VARIABLES.
CELLS = 100_000_000
# Squares of larger values overflow.
MAGNITUDE = 1e140
