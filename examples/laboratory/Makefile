# Change a cell of SYNTHETIC.xlsx and type make, or addreport paper.
ADDREPORT ?= addreport

paper.pdf: paper.tex addreport.toml SYNTHETIC.xlsx
	$(ADDREPORT) paper

-include $(wildcard .addreport-paper/*.d)
