PYTHON ?= python3
BIN := .venv/bin
EXAMPLES := rivers iris wine penguins two-groups spectra factorial
PAPERS := paper laboratory
# A folder with the peer pipelines, r-report and the scikit-learn scripts, and the benchmark suites to run.
PEERS ?=
SUITES ?= compare

.PHONY: example examples test quick lint reference gallery bench clean tex-for-tests tools-for-tests

example: .venv/installed
	if sh .ci/install basic; then pdf=--pdf; fi; \
	$(BIN)/addreport build --settings examples/rivers/addreport.toml --out out $$pdf

examples: .venv/installed
	sh .ci/install basic
	for name in $(EXAMPLES); do $(BIN)/addreport build --settings examples/$$name/addreport.toml --pdf || exit; done
	for name in $(PAPERS); do $(MAKE) -C examples/$$name ADDREPORT=../../$(BIN)/addreport || exit; done

test: tools-for-tests
	$(BIN)/pytest -n auto -q

quick: .venv/developer
	$(BIN)/pytest -n auto -q -m "not slow"

lint: .venv/developer
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

reference: .venv/developer
	$(BIN)/python docs/make_reference.py

gallery: .venv/developer tex-for-tests
	$(BIN)/python docs/make_gallery.py

bench: .venv/developer
	sh .ci/install basic
	$(BIN)/python -m compileall -q addreport templates
	$(BIN)/python benchmarks/run.py $(if $(PEERS),--peers "$(PEERS)") $(SUITES)

tex-for-tests:
	sh .ci/install tests

tools-for-tests: .venv/developer tex-for-tests
	sh .ci/install viewers
	sh .ci/install-quarto

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv || { sh .ci/install venv && $(PYTHON) -m venv .venv; }
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/developer: .venv/installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

clean:
	rm -rf out build examples/*/out examples/*/.addreport-paper
