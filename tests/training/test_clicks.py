"""The click ranker."""

import json
import random
import zlib
from itertools import groupby

import numpy as np
import pytest
from conftest import write_jsonl

import tonewright
from datasets_scripts.headlines.ab_tests import Arm, by_test, read_arms
from modeling_dhst.ranking_clicks import BUCKETS, ClickRanker, click_features
from tonewright.cli import main
from tonewright_io.errors import InputError


def ab_tests(winner, loser):
    rng = random.Random(0)
    for test in range(60):
        thing = (
            f"{rng.choice(['Mug', 'Lamp', 'Bowl'])} {'abcdefghij'[test % 10]}{'xyzuvw'[test // 10]}"
        )
        for form, clicks in ((winner, 60), (loser, 20)):
            yield {
                "test": test,
                "headline": form.format(thing),
                "impressions": "1,000",
                "clicks": clicks,
            }


@pytest.mark.parametrize(
    "forms",
    [
        ("Why Fen Is Buying the {}", "The {} for Fen"),
        ("The {} for Fen", "Why Fen Is Buying the {}"),
    ],
)
def test_a_ranker_learns_the_user_s_clicks_and_orders_the_rewrites(
    forms, trained_dhst, tmp_path, capsys
):
    data, ranker = (
        write_jsonl(tmp_path / "tests.jsonl", ab_tests(*forms)),
        tmp_path / "clicks.safetensors",
    )
    assert main(["train", "clicks", str(data), "-o", str(ranker)]) == 0
    assert "winner of 100% of 12 held-out pairs" in capsys.readouterr().err
    options = {"guard": False, "clicks": ranker, "explain": True}
    candidates = tonewright.load(trained_dhst)("Fen to buy Mug", **options)["candidates"]
    # By their first words: which name a tiny model writes varies with the hardware.
    winner, loser = (form[:3] for form in forms)
    openings = [one["text"][:3] for one in candidates if one["text"][:3] in (winner, loser)]
    assert [opening for opening, _ in groupby(openings)] == [winner, loser]
    (source := tmp_path / "in.txt").write_text("Fen to buy Mug\n")
    flags = ["--model", str(trained_dhst), "--clicks", str(ranker)]
    assert main(["headline", str(source), *flags]) == 0
    # The guard comes first, and the other form drops the verb.
    assert json.loads(capsys.readouterr().out)["text"].startswith(("Why Fen", "Fen to"))


def test_arms_compare_within_one_test_and_image(tmp_path):
    path = tmp_path / "tests.csv"
    path.write_text(
        "test,image,headline,impressions,clicks\n1,a,X,10,1\n1,a,X,10,2\n1,a,Y,5,0\n1,b,Z,9,9\n"
    )
    assert by_test(read_arms(path)) == [[Arm("1 a", "X", 20, 3), Arm("1 a", "Y", 5, 0)]]
    path.write_text("test,headline,impressions,clicks\n1,X,10,many\n")
    with pytest.raises(InputError, match="line 2: clicks is a whole number"):
        read_arms(path)


def test_the_stored_format_keeps_its_meaning(tmp_path):
    assert sorted(click_features("A")) == sorted(
        [0, *(zlib.crc32(n) % 65535 + 1 for n in (b"a", b"^ a", b"a $"))]
    )
    ClickRanker(np.ones(BUCKETS)).save(tmp_path / "ranker")
    assert ClickRanker.load(tmp_path / "ranker")(["A"]) == pytest.approx([3**0.5 + np.log(2)])
    (tmp_path / "other").write_text("{}")
    with pytest.raises(ValueError, match="is no click ranker"):
        ClickRanker.load(tmp_path / "other")
