"""Mining facts from descriptions, and learning a voice from them."""

import json
from dataclasses import replace

import pytest
from conftest import shop_rows, write_jsonl
from hypothesis import given
from hypothesis import strategies as st

import tonewright
from datasets_scripts.product_copy.completion import complete
from datasets_scripts.product_copy.frames import frame_features
from datasets_scripts.product_copy.samples import Sample
from datasets_scripts.product_copy.shop_copy import ground
from datasets_scripts.product_copy.triplets import Triplet
from modeling_styled2t.guard_checks import added_numbers
from modeling_styled2t.text_mentions import occurrences
from tonewright.cli import main
from tonewright.training import styled2t
from tonewright.training.batches import BalancedBatches
from tonewright.training.recipe import StyleD2TRecipe
from tonewright.training.rehearsal import corpus_rewrites, corpus_triplets
from tonewright_io.descriptions.mining import mine_facts

COAT = [("Title", "Fen Coat"), ("Vendor", "Orrow & Tam"), ("Color", "Navy")]


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        (
            "70% Wool, 30% Silk. Made in U.S.A. Lined.",
            [("material", "70% Wool, 30% Silk"), ("made in", "U.S.A."), ("feature", "lined")],
        ),
        (
            "It is made in New Zealand from 100% organic cotton, and we love it.",
            [],
        ),
        (
            "• Two pockets, storm flap\n• Padded, adjustable straps",
            [
                ("feature", "two pockets"),
                ("feature", "storm flap"),
                ("feature", "padded, adjustable straps"),
            ],
        ),
        (
            'Weight: 1.10 kg\nLength approx. 32"\nDry clean only',
            [("weight", "1.10 kg"), ("length", 'approx. 32"'), ("care", "dry clean only")],
        ),
        (
            "The Fen Coat by Orrow & Tam has a storm flap. It comes with a spare button.",
            [("feature", "a storm flap"), ("feature", "a spare button")],
        ),
        (
            "Side angled pockets at front, front single button pockets, single interior pocket.",
            [
                ("feature", "side angled pockets at front"),
                ("feature", "front single button pockets"),
                ("feature", "single interior pocket"),
            ],
        ),
        ("The matching hat has a bobble. This coat has earned a name. It has to be seen.", []),
        ("This coat has a hood, but not in small sizes.", []),
        ("Climb every mountain, or walk to the shops, in the all-purpose Fen Coat.", []),
        ("Orrow and Tam. Color Navy. Colour: Black. Warm wool coat.", []),
        ("The Fen Coat makes a statement. You will love its pockets!", []),
        ("Also available in Red. Ann is wearing a size 8. Free shipping. 20% off today.", []),
    ],
)
def test_facts_are_mined(description, expected):
    assert mine_facts(description, COAT) == expected


@given(st.lists(st.sampled_from([*"aA1%.:,\n•", " ", "Made in ", "Color ", "with ", "100% silk"])))
def test_a_mined_value_stands_in_the_description(parts):
    description = "".join(parts)
    for _, value in mine_facts(description, COAT):
        assert value.lower() in description.lower()


def shop(count=30):
    for n in range(count):
        name = f"{'BCDFGHJKLM'[n % 10]}{'aeo'[n // 10]}n"
        text = (
            f"Welcome to our little world.\nThe {name} brings an easy look for Aunt {name}ny. "
            f"It holds {n + 2} pens. Zip closure. {60 + n}% Wool. Shop our collection."
        )
        text = text.replace("Zip closure", "Zip closure" if n % 3 == 0 else f"{name}ish trim")
        yield Sample(str(n), [("title", f"{name} Coat")], text, "ours", None, True)


def test_a_training_text_holds_no_fact_beyond_its_pairs():
    samples, dropped = ground(list(shop()))
    assert samples[0].text == "The Ban Coat brings an easy look. Zip closure. 60% Wool."
    assert samples[0].pairs[1:] == [("feature", "zip closure"), ("material", "60% Wool")]
    assert dropped == {
        "sentences of boilerplate": 60,
        "sentences with facts that could not be mined": 30,
    }
    assert all(
        not added_numbers(s.text, s.pairs) and occurrences(s.text, s.pairs[0][1]) for s in samples
    )


def test_a_text_with_no_title_borrows_a_whole_and_usual_opening():
    texts = {n: f"{n}% Wool." for n in range(30)}
    for n, end in enumerate(["today", "at home", "for all"]):
        texts[n] = f"The Coat {n} offers comfort and style {end}."
    texts[3] = "The Coat 3 offers comfort and style."
    shop = [Sample(None, [("title", f"Coat {n}")], t, "ours", None, True) for n, t in texts.items()]
    lent = [s.text for s in ground(shop)[0][4:] if "Coat" in s.text]
    assert len(lent) == 5  # 15% of the texts
    assert lent[0].startswith("The Coat 4 offers comfort and style")
    assert lent[0].endswith(". 4% Wool.")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Fully lined. Side pockets.", "The Tarn Coat boasts side pockets. Fully lined."),
        ("Elastic waistband at back.", "The Tarn Coat boasts an elastic waistband at back."),
        ("Princess seaming.", "Princess seaming."),
    ],
)
def test_a_feature_opens_a_nameless_text_in_the_shop_s_frame(text, expected):
    names = ["Fen Coat", "Beck Coat", "Holm Coat"]
    texts = {name: f"The {name} boasts a hood." for name in names} | {"Tarn Coat": text}
    shop = [Sample(None, [("title", n)], t, "ours", None, True) for n, t in texts.items()]
    mined = [replace(s, pairs=[*s.pairs, *mine_facts(s.text, s.pairs)]) for s in shop]
    assert frame_features(mined)[-1].text == expected
    assert frame_features(mined[1:])[-1].text == text  # two uses make no frame


@pytest.mark.parametrize(
    ("in_fragments", "added"),
    [
        (True, "Size S and M. Coats."),
        (False, "It comes in size S and M. You will find it under coats."),
    ],
)
def test_a_column_that_the_shop_leaves_out_is_added(in_fragments, added):
    pairs = [("Color", "Red"), ("Size", "S"), ("Size", "M"), ("Type", "coats")]
    shop = [
        Sample(None, pairs, text, "ours", None, True) for text in ("Red.", "Red.", "Red.", "Warm.")
    ]
    assert complete(shop, in_fragments)[-1].text == f"Warm. {added}"  # most texts state the colour


def test_listed_pairs_and_their_texts_are_left_alone():
    sample = Sample("a", [("name", "Aromi")], "Aromi has 3 stars. Free shipping.", "e2e", None)
    assert ground([sample]) == ([sample], {})


def test_a_new_voice_gets_as_many_rows_as_the_rehearsed_ones():
    rows = [
        Triplet(f"{s}{n}", [("title", "Mug")], "", f"Mug {n}", s, [0])
        for s in "abc"
        for n in (1, 2)
    ]
    batches = BalancedBatches(rows, rows, 1, 1, 0, shares={"a": 2})
    assert sorted(batches[at].style for at in range(len(batches))) == list("aabc")


def test_only_the_corpus_s_own_voices_are_rehearsed():
    assert corpus_triplets({"plain"}, False) == []
    assert {row.style for row in corpus_triplets({"plain", "luxury"}, True)} == {"luxury"}


def test_rehearsed_voices_keep_their_centres(trained, tmp_path, monkeypatch):
    loud = [
        Triplet(f"p{n}", [("title", "Mug")], "Wow!", "Wow, a Mug!", "loud", [0]) for n in (1, 2)
    ]
    monkeypatch.setattr(styled2t, "corpus_triplets", lambda *_: loud)
    data = write_jsonl(tmp_path / "shop.jsonl", (r for r in shop_rows() if r["style"] == "plain"))
    settings = {"data": [str(data)], "output_dir": str(tmp_path / "new"), "start": str(trained)}
    styled2t.train(StyleD2TRecipe(**settings, steps=3, lora_rank=2))
    old, new = (tonewright.load(path).model.style.centres for path in (trained, tmp_path / "new"))
    assert [before.equal(after) for before, after in zip(old, new, strict=True)] == [False, True]


def test_a_voice_is_named_after_its_folder(trained, tmp_path, capsys):
    rows = [
        {"title": row["title"], "description": f"<p>Hey, a {row['title']}!</p><p>100% Wool.</p>"}
        for row in shop_rows()
        if row["style"] == "plain"
    ]
    data, folder = write_jsonl(tmp_path / "shop.jsonl", rows), tmp_path / "my-voice"
    recipe = tmp_path / "recipe.yaml"
    recipe.write_text("steps: 2\nlora_rank: 2\n")
    options = ["--from", str(trained), "-o", str(folder), "--config", str(recipe)]
    assert main(["train", "styled2t", str(data), *options]) == 0
    assert "--style my-voice" in capsys.readouterr().err
    assert json.loads((folder / "config.json").read_text())["styles"] == [
        "plain",
        "loud",
        "my-voice",
    ]
    learned = set(tonewright.load(folder).processor.voice_words.split())
    assert {"hey", "wow"} <= learned
    assert "wool" not in learned


def test_headlines_are_rehearsed_only_in_known_categories():
    rows = corpus_rewrites(5, ["NP VP NP PP NP"], seed=0)
    assert [row.category for row in rows] == ["NP VP NP PP NP"] * 5
