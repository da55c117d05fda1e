"""The second look at the columns that are not analysed: act on strong evidence, and ask on doubt."""
