"""Options for the steps between the table and the analysis."""

from typing import Annotated, Any, Literal

from .declaring import Names, Options, option

OfOneVariable = Literal["log", "log10", "log1p", "sqrt"]


class PreparingOptions(Options, frozen=True):
    """Preparing: filters, detection limits, gaps and transforms"""

    where: Annotated[
        Names,
        option(
            '"COLUMN OP VALUE"',
            "Keep the rows that match. OP is = != < <= > or >=, and the first two take a list with commas. "
            "Repeat the option for several conditions.",
            commas=False,
        ),
    ] = ()
    exclude: Annotated[Names, option("A,B", "Labels of individuals to leave out.")] = ()
    pool: Annotated[
        dict[str, tuple[str | int, ...]],
        option('{ NEW = ["A", "B"] }', "Groups to pool, under a new name. It has no flag.", flag=False),
    ] = {}
    below_limit: Annotated[
        Literal["half", "sqrt2", "limit"] | None, option("", "Replace a cell <L by L/2, L/√2 or L.")
    ] = None
    impute: Annotated[
        Literal["median", "none"] | None,
        option("", "Fill each gap with its column's median. With none, its row is left out unasked."),
    ] = None
    transform: Annotated[
        Literal[OfOneVariable, "clr"] | dict[str, OfOneVariable] | None,
        option(
            "log|log10|log1p|sqrt|clr|A=log,B=sqrt",
            "Transform all variables, or those named. clr, the centred log-ratio, is for all only.",
            first=True,
        ),
    ] = None
    average: Annotated[
        Names | None, option("A,B", "Average the rows of a group that agree in these columns.")
    ] = None
    variants: Annotated[
        dict[str, dict[str, Any]],
        option(
            "{ NAME = { OPTION = VALUE } }",
            "Further analyses to compare with this one. Each changes a few options. It has no flag.",
            flag=False,
        ),
    ] = {}
