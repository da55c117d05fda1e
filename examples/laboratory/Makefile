# Change a cell of SYNTHETIC.xlsx and type make.
ADDREPORT ?= addreport
TEX = pdflatex -no-shell-escape -interaction=batchmode -halt-on-error paper.tex

paper.pdf: paper.tex out/results.json
	$(TEX)
	bibtex -terse paper
	$(TEX)
	$(TEX)

out/results.json: addreport.toml
	$(ADDREPORT) build

-include out/report.d
.DELETE_ON_ERROR:
