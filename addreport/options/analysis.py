"""Options of the analysis and of the study's design."""

from typing import Annotated, Literal

from msgspec import Meta

from .declaring import Names, Options, Ordinal, option


class AnalysisOptions(Options, frozen=True):
    """Design: replicates, blocks, a second factor and covariates"""

    cluster: Annotated[
        str | None,
        option("COLUMN", "Rows with one value are replicates of one unit, within a group.", first=True),
    ] = None
    serial: Annotated[
        str | None, option("COLUMN", "Rows of a group that are close in this date or order are alike.")
    ] = None
    block: Annotated[str | None, option("COLUMN", "Rows with one value belong together, across groups.")] = (
        None
    )
    independent: Annotated[bool, option("", "Take no second look at the columns that are not analysed.")] = (
        False
    )
    factor: Annotated[str | None, option("COLUMN", "A second factor, crossed with the groups.")] = None
    counts: Annotated[str | None, option("COLUMN", "How many identical individuals each row stands for.")] = (
        None
    )
    adjust: Annotated[
        Names, option("A,B", "Remove the effect of these columns, numeric or qualitative.")
    ] = ()
    spread: Annotated[
        Literal["equal", "unequal"] | None,
        option(
            "",
            "Whether the groups are spread alike, which chooses the tests. Default: as the data show.",
            heading="Analysis: tests, selection, shrinkage and allocation",
        ),
    ] = None
    select: Annotated[Literal["forward"] | None, option("", "Choose the variables, one at a time.")] = None
    components: Annotated[
        Ordinal | None, option("K", "Analyse the first K principal components of the standardised variables.")
    ] = None
    shrink: Annotated[
        Literal["auto"] | Annotated[float, Meta(ge=0, le=1)] | None,
        option(
            "auto|GAMMA",
            "Shrinkage, from 0 to 1. Default: auto if the variables outnumber the degrees of freedom.",
        ),
    ] = None
    pca: Annotated[bool, option("", "Add the principal components of the standardised variables.")] = False
    flip: Annotated[tuple[Ordinal, ...], option("1,2", "Axes to reverse.")] = ()
    scaling: Annotated[
        Literal["total", "within"] | None,
        option("", "Variance that is 1 on each axis. Default: total, or within, as in SPSS and R, for APA."),
    ] = None
    rule: Annotated[
        Literal["linear", "quadratic"], option("", "Allocation rule; quadratic allows unequal spread.")
    ] = "linear"
    priors: Annotated[
        Literal["proportional", "equal"] | dict[str, Annotated[float, Meta(gt=0, le=1e15)]],
        option("proportional|equal|A=0.2,B=0.8", "Prior probabilities of the groups."),
    ] = "proportional"
    permutations: Annotated[
        int, Meta(ge=0, le=1_000_000), option("N", "Permutations in the test against chance; 0 for none.")
    ] = 999
    bootstrap: Annotated[
        int, Meta(ge=0, le=100_000), option("N", "Resamples for intervals of the correlations.")
    ] = 0
    cross_validate: Annotated[bool, option("", "Add a cross-validated plane.")] = False
    seed: Annotated[int, Meta(ge=0), option("N", "Seed of all resampling.")] = 1
