"""The report as meaning, which every writer spells in its own way."""
