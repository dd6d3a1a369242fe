PYTHON ?= python3
DATA ?= data
BIN := .venv/bin
INSTALLED := .venv/.installed
LOOPBACK := $(if $(filter Darwin,$(shell uname)),lo0,lo)
TWO_RANKS := GLOO_SOCKET_IFNAME=$(LOOPBACK) ACCELERATE_USE_CPU=true OMP_NUM_THREADS=1 \
	$(BIN)/accelerate launch --multi_gpu --num_processes 2 --main_process_ip 127.0.0.1

.PHONY: install demo test lint format starters bench

install: $(INSTALLED)

$(INSTALLED): setup.py constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

demo: install
	$(BIN)/tonewright describe examples/catalogue.csv --style formal
	$(BIN)/tonewright describe examples/catalogue.csv --style casual
	$(BIN)/tonewright headline examples/stories.csv

test: install
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: install
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

# About 30 core-hours, on one thread. Run it again to resume, or twice at once for two cores.
bench: install
	OMP_NUM_THREADS=1 $(BIN)/python -m benchmarks.papers --data $(DATA)
	$(BIN)/python -m benchmarks.papers.page

# About fourteen core-hours. Run it again to resume. The cards, README.md, are kept.
starters: install
	$(BIN)/python -m tonewright.training.tagger datasets_scripts/corpus/tagged tonewright/starters/copy-en/phrasebook.csv \
		-o tonewright/starters/copy-en/tagger.safetensors
	$(TWO_RANKS) examples/run_styled2t.py examples/recipes/copy-en.yaml --resume
	$(TWO_RANKS) examples/run_styled2t.py examples/recipes/copy-en-edited.yaml --resume
	$(TWO_RANKS) examples/run_dhst.py examples/recipes/headline-en.yaml --resume
	$(BIN)/python -m tonewright.training.dhst_ranker fit datasets_scripts/corpus/rankings/headlines.jsonl --model runs/headline-en
	cp runs/copy-en-edited/* tonewright/starters/copy-en/
	cp runs/headline-en/* tonewright/starters/headline-en/
