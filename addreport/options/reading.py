"""Options that say how a file is read, and which part each column plays."""

from typing import Annotated, Literal

from msgspec import Meta

from .declaring import Names, Options, option


class DataOptions(Options, frozen=True):
    """Reading: the groups, variables, rows and new samples"""

    group: Annotated[
        str | None,
        option("COLUMN", "Column of the groups. With A,B, each combination is a group.", first=True),
    ] = None
    group_from_label: Annotated[
        str | None,
        option("PATTERN", "Take the group from the label. It is the regular expression's first parenthesis."),
    ] = None
    id: Annotated[str | None, option("COLUMN", "Column of the individuals' labels.", first=True)] = None
    weights: Annotated[str | None, option("COLUMN", "Column of the individuals' weights.")] = None
    variables: Annotated[
        Names,
        option(
            "A,B:D",
            "Variables to analyse; text ones are qualitative. Default: every measurement.",
            first=True,
        ),
    ] = ()
    drop: Annotated[Names, option("A,B", "Columns to leave out.", first=True)] = ()
    keep: Annotated[Names, option("A,B", "Columns to analyse that look like bookkeeping.")] = ()
    qualitative: Annotated[
        Names, option("A,B", "Variables or covariates that hold categories, although they are numbers.")
    ] = ()
    drop_rows: Annotated[Names, option("7,30:32", "Lines of the file that are not individuals.")] = ()
    keep_rows: Annotated[Names, option("7,30:32", "Lines to analyse although they look like totals.")] = ()
    unknown: Annotated[Names, option("A,B", "Groups whose rows are new samples.")] = ()
    known: Annotated[Names, option("A,B", "Names such as NA or unknown that are real groups.")] = ()
    group_case: Annotated[
        Literal["merge", "keep"] | None, option("", "Whether groups such as AA and Aa are one or two.")
    ] = None
    group_order: Annotated[Names, option("A,B", "Groups to list first, in this order.")] = ()
    supplementary: Annotated[
        str | None, option("FILE", "A second table, of samples to project and allocate.", path=True)
    ] = None
    supplementary_sheet: Annotated[
        str | None,
        option("NAME", "Sheet of new samples. It is in --supplementary, or else in the data's file."),
    ] = None
    supplementary_variables: Annotated[
        Names, option("A,B", "Columns to show on the circle only. They are numeric, and not analysed.")
    ] = ()
    sheet: Annotated[
        Names | None,
        option(
            "A,B",
            "Sheet of a workbook. Several are stacked, and named in a column sheet.",
            heading="Layout: sheets, joins, encodings and spellings",
            first=True,
        ),
    ] = None
    join: Annotated[
        str | None,
        option("FILE", "Add the columns of this table. Rows match by those that both have.", path=True),
    ] = None
    join_sheet: Annotated[
        str | None, option("NAME", "Sheet to join. It is in --join, or else in the data's file.")
    ] = None
    transpose: Annotated[
        bool, option("", "Individuals are in columns. The first column holds the names.")
    ] = False
    long: Annotated[
        Names, option("NAME,VALUE", "Each row is one measurement. These columns name it and give its value.")
    ] = ()
    encoding: Annotated[str | None, option("NAME", "Encoding of a text file, such as mac-roman.")] = None
    header: Annotated[
        Annotated[int, Meta(ge=0)] | None, option("LINE", "Line of the column names, or 0 for none.")
    ] = None
    separator: Annotated[
        Literal["comma", "semicolon", "tab", "bar", "space"] | None, option("", "Separator of a text file.")
    ] = None
    decimal: Annotated[Literal["point", "comma"] | None, option("", "Decimal mark in the data.")] = None
    brackets: Annotated[
        Literal["negative", "plain"] | None, option("", "Whether (4.4) stands for -4.4 or for 4.4.")
    ] = None
    missing: Annotated[
        Names, option("A,B", "Further spellings of a missing value. COLUMN=99 declares a code in one column.")
    ] = ()
