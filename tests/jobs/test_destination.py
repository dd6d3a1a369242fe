"""What a run may replace, and what it does when its reader has gone."""

import os
import subprocess
import sys

import pytest
from conftest import ROOT

from benchmarks import stand_in

SHOP = "id,title\na,Mug\nb,\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text("title\nRed Mug\n")
    return lambda line: stand_in.main(line.split())


@pytest.mark.parametrize("command", ["describe", "headline"])
@pytest.mark.parametrize(
    ("options", "name"),
    [
        ("-o old.csv", "old.csv"),
        ("-o old.json", "old.json"),
        ("--dry-run -o old.jsonl", "old.jsonl"),
        ("-o new.csv --report old.html", "old.html"),
    ],
)
def test_a_file_is_replaced_only_with_overwrite(run, tmp_path, capsys, command, options, name):
    (old := tmp_path / name).write_text("mine")
    assert run(f"{command} in.csv {options}") == 2
    assert f"{name} already exists" in capsys.readouterr().err
    assert (old.read_text(), sorted(os.listdir())) == ("mine", ["in.csv", name])
    assert run(f"{command} in.csv {options} --overwrite") == 0
    assert "Red Mug" in old.read_text()
    assert (tmp_path / "in.csv").read_text() == "title\nRed Mug\n"


def test_no_advice_leads_to_replacing_the_input(run, tmp_path, capsys):
    (tmp_path / "old.html").write_text("mine")
    assert run("describe in.csv --report old.html") == 2
    assert "--overwrite" not in capsys.readouterr().err
    assert run("describe in.csv -o in.csv --results --overwrite") == 2
    assert (tmp_path / "in.csv").read_text() == "title\nRed Mug\n"


@pytest.mark.parametrize(
    "second", ["out.csv --overwrite", "link.csv --resume", "out.csv --dry-run"]
)
def test_a_second_run_on_one_output_is_refused(run, tmp_path, monkeypatch, capsys, second):
    (tmp_path / "link.csv").symlink_to("out.csv")
    whole, statuses = stand_in.pipeline, []

    def meanwhile(items, **_):
        monkeypatch.setattr(stand_in, "pipeline", whole)
        statuses.append(run(f"describe in.csv -o {second}"))
        return whole(items)

    monkeypatch.setattr(stand_in, "pipeline", meanwhile)
    assert (run("describe in.csv -o out.csv"), statuses) == (0, [2])
    assert "Another run is writing" in capsys.readouterr().err
    assert sorted(os.listdir()) == ["in.csv", "link.csv", "out.csv"]


@pytest.mark.parametrize(
    ("closed", "options", "status"), [("stdout", [], 141), ("stderr", ["-o", "out.csv"], 1)]
)
def test_a_closed_pipe_never_passes_for_success(tmp_path, closed, options, status):
    (tmp_path / "in.csv").write_text(SHOP)
    reader, writer = os.pipe()
    os.close(reader)
    line = [sys.executable, "-m", "benchmarks.stand_in", "describe", "in.csv", *options]
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(line, cwd=tmp_path, env=env, **{closed: writer})
    os.close(writer)
    assert done.returncode == status
    if options:
        assert "a,Mug,Mug." in (tmp_path / "out.csv").read_text()


def test_help_and_a_dry_run_import_no_torch():
    code = """
import contextlib, sys
from tonewright.cli import main
for command in "describe headline train score export studio".split():
    with contextlib.suppress(SystemExit):
        main([command, "--help"])
assert main(["describe", "examples/catalogue.csv", "--dry-run"]) == 0
assert main(["headline", "examples/headlines.txt", "--dry-run"]) == 0
assert not {"torch", "transformers", "gradio"} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
