"""Every table that applies to an analysis. The sections decide which are printed, and where."""

from msgspec.structs import replace

from ...common.text import match_name
from ...document.table import Table
from ...options.report import parts
from ..context import Context
from . import allocation, axes, checks, descriptives, factor, functions, groups, reduction, variables
from .builder import Builder, choose

# variables.py chooses its own columns, because its tables may borrow from each other.
_OF_FIXED_COLUMNS = (descriptives, axes, groups, allocation, functions, checks, factor, reduction)


def all_tables(context: Context) -> dict[str, Table]:
    build = Builder(context)
    tables = {table.name: table for module in _OF_FIXED_COLUMNS for table in module.tables(build)}
    known = [*tables, *variables.DEFAULT_COLUMNS]
    chosen = {
        match_name(name, known, "--columns", "table"): parts(keys)
        for name, keys in context.options.columns.items()
    }
    for name in chosen.keys() & tables.keys():
        tables[name] = replace(tables[name], columns=choose(chosen[name], tables[name].columns, name))
    return tables | {table.name: table for table in variables.tables(build, chosen)}
