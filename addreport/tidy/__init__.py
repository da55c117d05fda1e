"""Cells to a Table: the header, numbers, rows and roles, with a record of each decision."""
