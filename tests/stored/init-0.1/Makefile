# Type make. The data and the options are in addreport.toml.
ADDREPORT ?= addreport
TEX = pdflatex -no-shell-escape -interaction=batchmode -halt-on-error paper.tex \
	|| { grep -A 3 '^!' paper.log; false; }

paper.pdf: paper.tex out/results.json
	$(TEX)
	bibtex -terse paper
	$(TEX)
	$(TEX)

# One run writes every table, figure and number, and lists what they depend on in report.d.
out/results.json: addreport.toml
	$(ADDREPORT) build

-include out/report.d
.DELETE_ON_ERROR:
