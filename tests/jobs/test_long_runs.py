"""Resuming, memory and the report. A stand-in for the model lists a product's values."""

import re
import signal
import subprocess
import sys

import pytest
from conftest import ROOT

from benchmarks import memory, stand_in
from tonewright_io.tables import read_table

COUNT = 300
KILLED = """
import os, signal, sys
from benchmarks import stand_in
whole, calls = stand_in.pipeline, iter([True, False])
stand_in.pipeline = lambda x, **_: whole(x) if next(calls) else os.kill(os.getpid(), signal.SIGKILL)
stand_in.main(sys.argv[1:])
"""
FULL = """
import resource, sys
from benchmarks import stand_in
resource.setrlimit(resource.RLIMIT_FSIZE, (45_000, 45_000))
sys.exit(stand_in.main(sys.argv[1:]))
"""
FULL_AT_THE_END = """
import resource, sys
from benchmarks import stand_in
from tonewright.jobs import runner as job
deliver = job._deliver
job._deliver = lambda *a: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)) or deliver(*a)
sys.exit(stand_in.main(sys.argv[1:]))
"""
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs signals, limits and /proc")


@pytest.fixture
def shop(tmp_path):
    memory.save(tmp_path / "in.csv", [{"title": f"Mug {n}"} for n in range(COUNT)])
    return tmp_path / "in.csv"


def run(*arguments):
    return stand_in.main(list(map(str, arguments)))


def run_apart(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def cells(path):
    return path.read_text() if path.suffix == ".txt" else [r.cells for r in read_table(path).rows]


def stop(monkeypatch, *arguments):
    """Ctrl-C during the second chunk."""
    whole, calls = stand_in.pipeline, iter([False, True])

    def interrupted(items, **_):
        if next(calls):
            raise KeyboardInterrupt
        return whole(items)

    with monkeypatch.context() as patch:
        patch.setattr(stand_in, "pipeline", interrupted)
        assert run(*arguments) == 130


@linux
@pytest.mark.parametrize(
    ("command", "suffix"),
    [("describe", s) for s in "csv tsv jsonl json txt xlsx parquet".split()]
    + [("headline", "csv")],
)
def test_a_killed_run_ends_as_an_unbroken_one(shop, monkeypatch, command, suffix):
    whole, out = (shop.with_name(f"{name}.{suffix}") for name in ("whole", "out"))
    assert run(command, shop, "-o", whole) == 0
    assert run_apart(KILLED, command, shop, "-o", out).returncode == -signal.SIGKILL
    journal = out.with_name(f"{out.name}.resume")
    for file in filter(lambda file: file.exists(), (journal, out)):
        file.write_bytes(file.read_bytes()[:-9])  # a torn last line
    kept, seen, result = journal.read_text().count("\n") - 1, [], stand_in.result
    monkeypatch.setattr(stand_in, "result", lambda item: seen.append(item) or result(item))
    assert run(command, shop, "-o", out, "--resume") == 0
    assert kept >= 63
    assert len(seen) == COUNT - kept
    assert cells(out) == cells(whole)
    assert not journal.exists()


@linux
@pytest.mark.parametrize("overwrite", [False, True])
def test_a_full_disk_leaves_a_run_that_can_be_finished(shop, overwrite):
    before, out = shop.read_bytes(), shop if overwrite else shop.with_name("out.jsonl")
    options = ["--overwrite"] if overwrite else ["-o", out]
    done = run_apart(FULL, "describe", shop, *options)
    assert done.returncode == 2
    assert "128 of 300 rows are kept" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
    assert shop.read_bytes() == before
    assert run("describe", shop, *options, "--resume") == 0
    texts = [row.get("text", "description") for row in read_table(out).rows]
    assert texts == [f"Mug {n}." for n in range(COUNT)]


@linux
@pytest.mark.parametrize("suffix", ["csv", "json", "xlsx", "parquet"])
def test_a_disk_that_fills_at_the_end_keeps_the_old_output(shop, suffix):
    (out := shop.with_name(f"out.{suffix}")).write_text("old")
    done = run_apart(FULL_AT_THE_END, "describe", shop, "-o", out, "--overwrite")
    assert (done.returncode, out.read_text()) == (2, "old")
    assert "300 of 300 rows are kept" in done.stderr
    assert "Traceback" not in done.stderr
    assert run("describe", shop, "-o", out, "--resume") == 0
    assert len(cells(out)) == COUNT


def test_resume_refuses_another_run(shop, monkeypatch, capsys):
    command, journal = (
        ["describe", shop, "-o", shop.with_stem("out")],
        shop.with_name("out.csv.resume"),
    )
    stop(monkeypatch, *command)
    stopped, original = journal.read_bytes(), shop.read_bytes()

    def refusal(*options):
        assert run(*command, "--resume", *options) == 2
        return capsys.readouterr().err

    assert "--seed was 0 and is now 1" in refusal("--seed", 1)
    assert '--ban was null and is now ["cosy"]' in refusal("--ban", "cosy")
    assert "--write-back was true" in refusal("--results")
    assert "the model has changed" in refusal("--model", "other")
    shop.write_bytes(original.replace(b"Mug 299", b"Pot 299"))
    assert "the input has changed" in refusal()
    shop.write_bytes(original)
    assert journal.read_bytes() == stopped
    journal.write_bytes(stopped.replace(b'"format_version": 1', b'"format_version": 2'))
    assert "format of another Tonewright" in refusal()
    journal.write_bytes(stopped)
    assert run(*command, "--resume", "--report", shop.with_name("page.html")) == 0
    assert shop.with_name("page.html").read_text().count("<article>") == COUNT
    assert "its run has finished" in refusal()


def test_an_input_that_changes_during_the_run_is_not_written_back(shop, monkeypatch, capsys):
    whole = stand_in.pipeline
    monkeypatch.setattr(stand_in, "pipeline", lambda x, **_: shop.write_text("a\nb\n") and whole(x))
    assert run("describe", shop, "--overwrite") == 2
    assert "changed during the run" in capsys.readouterr().err
    assert shop.read_text() == "a\nb\n"


@pytest.mark.parametrize("command", ["describe", "headline"])
def test_options_reach_the_pipeline_only_when_given(shop, monkeypatch, command):
    whole, seen = stand_in.pipeline, []
    monkeypatch.setattr(stand_in, "pipeline", lambda x, **given: seen.append(given) or whole(x))
    run(command, shop)
    run(command, shop, "--ban", "a b", "--ban", "c", "--max-chars", 90, "--alternatives", 2)
    added = {name: value for name, value in seen[-1].items() if name not in seen[0]}
    assert added == {"ban": ["a b", "c"], "max_chars": 90, "alternatives": 2}


@linux
def test_memory_does_not_grow_with_scattered_shopify_rows():
    small, large = (memory.measure("shopify.csv", count)["peak_mb"] for count in (400, 4000))
    assert large < small * 1.1


def test_the_report_puts_warnings_first_and_runs_nothing(tmp_path, monkeypatch):
    def careless(item):
        row = result(item)
        return row | {"text": "A pot.", "warnings": ["<i>odd"]} if "Pot" in row["text"] else row

    result = stand_in.result
    monkeypatch.setattr(stand_in, "result", careless)
    rows = "id,title,color\nclean,Red Mug <5 kg>,Red\nwarned,Pot,blue\nfailed,,\n"
    (tmp_path / "in.csv").write_text(rows)
    assert run("describe", tmp_path / "in.csv", "--report", tmp_path / "page.html") == 1
    page = (tmp_path / "page.html").read_text("utf-8")
    assert re.findall(r"<h3>(\w+)", page) == ["failed", "warned", "clean"]
    assert '<mark title="title">Red Mug &lt;5 kg&gt;</mark>, <mark title="color">Red<' in page
    assert "blue (not stated)" in page
    assert not re.search(r"<script|<5|<i>|src=|https?:", page)


def test_a_headline_s_report_marks_the_added_words(tmp_path):
    (tmp_path / "in.txt").write_text("Rates rise\n")
    assert run("headline", tmp_path / "in.txt", "--report", tmp_path / "page.html") == 0
    assert ">Why</mark> Rates rise" in (tmp_path / "page.html").read_text("utf-8")
