"""A Dataset becomes an Analysis. Nothing here knows about presentation.

Throughout, these letters count:

    n  individuals; with --counts, there are fewer rows
    m  rows in a batch
    p  variables, with each category of a qualitative one
    k  dimensions analysed: the independent variables, the principal components or the shrunken scores
    r  groups
    t  axes, at most min(k, r − 1)

A batch has a column for each row. Results have a row for each variable, group or individual, and a column
for each axis.
"""
