# Change a cell of penguins.csv and type make, or addreport paper.
ADDREPORT ?= addreport

paper.pdf: paper.tex addreport.toml penguins.csv
	$(ADDREPORT) paper

-include $(wildcard .addreport-paper/*.d)
