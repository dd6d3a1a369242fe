"""Two CPU processes on loopback do what one does."""

import json

import noiseless_training
import pytest
import torch
import yaml
from conftest import headline_rows, on_two_ranks, shop_rows, write_jsonl
from safetensors.torch import load_file

from tonewright.cli import main
from tonewright.jobs import describe
from tonewright.jobs.resume import ResumeFile


def training_commands(folder, starts, data, ranks):
    shared = {"lora_rank": None, "steps": 8, "evaluations": 1, "rehearse": False}
    # Adam would magnify rounding errors, and hide a gradient of the wrong size.
    shared |= {
        "learning_rate": 0.02,
        "trainer": {"bf16": False, "optim": "sgd", "logging_steps": 1},
    }
    own = {
        "styled2t": {"per_style": 4 // ranks, "pseudo_start": 0, "pseudo_every": 1, "swap_rate": 0},
        "dhst": {"batch_size": 8 // ranks, "model": {"mixture_dropout": 0.0}},
    }
    for kind, settings in own.items():
        path = folder / f"{kind}-{ranks}.yaml"
        path.write_text(yaml.safe_dump(shared | settings | {"start": str(starts[kind])}))
        yield [
            "train",
            kind,
            str(data[kind]),
            "--config",
            str(path),
            "-o",
            str(path.with_suffix("")),
        ]


@pytest.fixture(scope="module")
def runs(trained, trained_dhst, tmp_path_factory):
    folder, starts = tmp_path_factory.mktemp("ranks"), {"styled2t": trained, "dhst": trained_dhst}
    data = {
        "styled2t": write_jsonl(
            folder / "shop.jsonl", (r | {"split": "train"} for r in shop_rows())
        ),
        "dhst": write_jsonl(folder / "pairs.jsonl", headline_rows()),
    }
    noiseless_training.train(training_commands(folder, starts, data, 1))
    (folder / "two.json").write_text(json.dumps(list(training_commands(folder, starts, data, 2))))
    on_two_ranks(noiseless_training.__file__, folder / "two.json")
    return folder, starts


@pytest.mark.parametrize(
    ("kind", "average"), [("styled2t", "style.centres"), ("dhst", "space.codebook")]
)
def test_two_ranks_train_as_one_does_on_the_same_global_batch(runs, kind, average):
    folder, starts = runs
    start, one, two = (
        load_file(path / "model.safetensors")
        for path in (starts[kind], folder / f"{kind}-1", folder / f"{kind}-2")
    )
    assert not one[average][: len(start[average])].allclose(start[average], atol=1e-4)
    torch.testing.assert_close(two, one, rtol=0, atol=1e-5)


def test_in_some_steps_only_one_rank_had_a_pseudo_triplet(runs):
    one, two = (
        json.loads((runs[0] / f"styled2t-{n}" / "training_log.json").read_text()) for n in (1, 2)
    )
    accepted = [[line.get("pseudo_accepted") for line in run["log"]] for run in (one, two)]
    assert two["ranks"] == 2
    assert accepted[0] == accepted[1]
    assert {0, 1} <= set(accepted[1])


def test_ranks_finish_a_stopped_run_with_each_row_once_and_in_order(trained, tmp_path, monkeypatch):
    rows = [
        {"id": f"r{n}", "title": "Fen Mug", "color": ["red", "blue"][n % 2]} for n in range(357)
    ]
    source = write_jsonl(tmp_path / "in.jsonl", rows)
    whole, shared = tmp_path / "whole.jsonl", tmp_path / "shared.jsonl"
    command = ["describe", str(source), "--model", str(trained), "-o"]
    assert main([*command, str(whole)]) == 0
    extend = ResumeFile.extend

    def extend_then_stop(journal, outcomes):
        extend(journal, outcomes)
        raise KeyboardInterrupt

    monkeypatch.setattr(describe.DescribeJob, "chunk", 100)  # which leaves a last round of one row
    monkeypatch.setattr(ResumeFile, "extend", extend_then_stop)
    assert main([*command, str(shared)]) == 130
    on_two_ranks("-m", "tonewright", *command, shared, "--resume")
    assert shared.read_text() == whole.read_text()
    assert [json.loads(line)["id"] for line in shared.open()] == [row["id"] for row in rows]
    assert not list(tmp_path.glob("*.resume"))


def test_only_the_first_rank_prints(trained_dhst, tmp_path):
    sources = [row["plain"] for row in headline_rows()][:5]
    (tmp_path / "in.txt").write_text("\n".join(sources))
    done = on_two_ranks(
        "-m", "tonewright", "headline", tmp_path / "in.txt", "--model", trained_dhst
    )
    lines = [line for line in done.stdout.splitlines() if not line.startswith("[Gloo]")]
    assert [json.loads(line)["source"] for line in lines] == sources


def test_ranks_refuse_a_pipe(monkeypatch, capsys):
    monkeypatch.setenv("WORLD_SIZE", "2")
    monkeypatch.setenv("LOCAL_RANK", "0")
    assert main(["describe", "-"]) == 2
    assert "cannot be a pipe" in capsys.readouterr().err
