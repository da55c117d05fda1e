"""Which variables a figure may show, and which it must."""

import numpy as np

from ...common.arrays import Ints
from ...common.text import match_names
from ...document.inline import Text
from ..context import Context
from .wording import part_note


class VariableChoice:
    """of_candidates takes in the variables that a selection did not choose."""

    def __init__(self, context: Context, *, of_candidates: bool = False) -> None:
        self._context, dataset = context, context.dataset
        chosen = match_names(context.options.show_variables, dataset.names, "--show-variables", "variable")
        asked = chosen or [dataset.names[j] for j in context.named_variables]
        # Without their transforms.
        self.names = context.names.measured
        if of_candidates and context.analysis.selection:
            dataset = context.analysis.description.prepared.dataset
            self.names = [context.names.column(name) for name in dataset.names]
        self.variables = dataset.variables
        self.asked = [dataset.names.index(name) for name in asked]
        self.rows: Ints = np.array(self.asked) if chosen else np.arange(len(self.names))

    def with_asked(self, best: Ints, most: int) -> Ints:
        """All that are asked for, and as many of the best as that leaves room for."""
        others = [j for j in best.tolist() if j not in self.asked]
        return np.array([*self.asked, *others[: max(0, most - len(self.asked))]], dtype=int)

    def subset_note(self, drawn: Ints, key: str = "", best: Ints | None = None) -> Text:
        """key says what the best ones are best at. It is used only if they are just those drawn."""
        if best is None or set(best) != set(drawn):
            key = "category_subset" if self._context.dataset.qualitative else "variable_subset"
        return part_note(self._context, key, len(drawn), len(self.names))
