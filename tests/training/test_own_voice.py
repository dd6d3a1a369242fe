"""Mining facts from descriptions, and learning a voice from them."""

import contextlib
import io
import json
import re
import shutil
from collections import Counter

import pytest
from conftest import shop_rows, write_jsonl
from hypothesis import given
from hypothesis import strategies as st

import tonewright
from datasets_scripts.product_copy.neutral_words import NEUTRAL_WORDS
from datasets_scripts.product_copy.samples import Sample
from datasets_scripts.product_copy.sentence_frames import NAMING, frame_of, pairs_of, text_of
from datasets_scripts.product_copy.shop_copy import descriptions_of, ground
from datasets_scripts.product_copy.shop_excerpts import Refiller, excerpts
from datasets_scripts.product_copy.shop_frames import CLOSING, Habits, own_templates
from datasets_scripts.product_copy.templates import PHRASES, Template, filled, library
from datasets_scripts.product_copy.triplets import Triplet
from modeling_styled2t.listing_attributes import standard_of
from modeling_styled2t.phrasebook import Row
from modeling_styled2t.text_lexicon import FACT_WORDS, words
from tonewright.cli import main
from tonewright.training import styled2t, voices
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


def marked(sentence, pairs=COAT):
    frame = frame_of(sentence, pairs, NEUTRAL_WORDS)
    return "".join(p if isinstance(p, str) else f"[{p.attribute}|{p.value}]" for p in frame)


@pytest.mark.parametrize(
    "expected",
    [
        "Say hello to our [name|Fen Coat]!",
        "Made with a gorgeous [material|boiled wool], our [short name|Fen] comes with "
        "[feature|deep pockets] and a [feature|storm flap].",
        "This [noun|coat] is perfect for [use|wet walks and slow commutes].",
        "The [feature|hood] [benefit of hood|keeps the rain off].",
        "It [selling point|folds into its own pocket].",
        "Color [colour|Navy].",
        "Made in [made in|Wales].",
    ],
)
def test_a_sentence_s_content_becomes_pairs(expected):
    assert marked(re.sub(r"\[[^|]*\||\]", "", expected)) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "Pair our Fen Coat with slim jeans.",
        "It has back darts for a close fit.",
        "Our best selling Fen Coat joins the Moorland Collection.",
    ],
)
def test_content_is_not_typed_where_another_value_would_be_false(sentence):
    content = dict(pairs_of(frame_of(sentence, COAT, NEUTRAL_WORDS)))
    assert "phrase" in content
    assert "use" not in content
    assert content.get("feature") in (None, "back darts")


@given(st.lists(st.sampled_from([*",.!'’", *"Fen Coat our with for soft 3 wool is adds".split()])))
def test_a_frame_is_the_whole_sentence_and_claims_nothing(parts):
    sentence = " ".join(parts)
    frame = frame_of(sentence, COAT, NEUTRAL_WORDS)
    assert text_of(frame) == sentence
    own = " ".join(part for part in frame if isinstance(part, str))
    assert not re.search(r"soft|3|wool|Fen", own)


def shop(count=30):
    for n in range(count):
        name = f"{'BCDFGHJKLM'[n % 10]}{'aeo'[n // 10]}nna"
        use = "wet walks" if n % 2 else f"visits to {name}wick"
        text = (
            f"Say hello to our {name} Coat! Our {name} is perfect for {use}. "
            f"It holds {n + 2} pens. We mend every seam for life."
        )
        text += "\nDry clean only" * (n < 10)
        pairs = [("title", f"{name} Coat"), ("type", "Wool" if n < 10 else "Rain")]
        yield Sample(str(n), pairs, text, "ours", None, True)


def test_a_training_text_is_whole_and_holds_no_fact_beyond_its_pairs():
    samples, dropped = ground(list(shop()))
    assert samples[1].text == (
        "Say hello to our Canna Coat! Our Canna is perfect for wet walks. It holds 3 pens."
    )
    assert samples[1].pairs[2:] == [
        ("short name", "Canna"),
        ("use", "wet walks"),
        ("selling point", "holds 3 pens"),
    ]
    assert dropped == {"sentences of standing text": 40}


def test_an_excerpt_states_its_input_and_nothing_else():
    rows = list(excerpts(descriptions_of(list(shop())), "ours"))
    assert len(rows) == 90
    assert rows[4].target == "Say hello to our Canna Coat! Our Canna is perfect for wet walks."
    assert [rows[4].data[at][0] for at in rows[4].plan] == ["name", "short name", "use"]


def test_the_shop_s_sentences_take_another_product_s_brief():
    brief = [("name", "Tarn Mug"), ("colour", "Red"), ("use", "slow breakfasts"), ("noun", "mug")]
    refill = Refiller(descriptions_of(list(shop())), "ours", 0)
    texts = Counter(refill(brief).target for _ in range(40))
    assert texts.most_common(1)[0][0].startswith("Say hello to our Tarn Mug! ")
    assert all("is perfect for slow breakfasts" in t or "For slow" in t for t in texts)
    assert not re.search("Red|pens|wet|seam", " ".join(texts))  # this shop names no colours


def refilled(texts, brief, count=60):
    refill = Refiller(described(*texts), "ours", 0)
    return {row.target for row in (refill(brief) for _ in range(count)) if row}


@pytest.mark.parametrize(
    ("use", "has_label"), [("parties and nights out", True), ("holding loose change", False)]
)
def test_only_an_occasion_follows_the_shop_s_label(use, has_label):
    texts = [
        f"Meet our Fen Coat. Where to Wear: Pair it with {n} rings for walks." for n in range(6)
    ]
    written = refilled(texts, [("name", "Tarn Bag"), ("use", use)])
    assert any("Where to Wear" in text for text in written) == has_label
    assert all(use in text for text in written)


@pytest.mark.parametrize(("mark", "is_lively"), [("!", True), (".", False)])
def test_a_lively_shop_mostly_opens_by_bidding_the_reader(mark, is_lively):
    texts = [f"Elevate walk {n} with our Fen Coat{mark}" for n in range(3)]
    refill = Refiller(described(*texts, *["Our Fen Coat is perfect for walks."] * 4), "ours", 0)
    written = [refill([("name", "Tarn Bag"), ("use", "any event")]).target for _ in range(40)]
    bidding = [text for text in written if text.startswith("Elevate any event with our Tarn Bag!")]
    assert (len(bidding) > 25) == is_lively


def test_a_grade_is_not_taken_for_praise():
    texts = ["Our Fen Coat is perfect for walks. Condition: excellent. An excellent coat."] * 4
    written = refilled(texts, [("name", "Tarn Bag"), ("use", "slow trips")])
    assert written
    assert "excellent" not in " ".join(written).lower()


def test_a_shop_s_closing_line_names_the_new_product_s_maker():
    texts = ["The Fen Coat is perfect for walks.\nShop our collection of Orrow & Tam."] * 6
    written = refilled(texts, [("name", "Tarn Bag"), ("brand", "Holm"), ("use", "slow trips")])
    assert any(text.endswith(" Shop our collection of Holm.") for text in written)
    assert "Orrow" not in " ".join(written)


def test_a_name_alone_and_a_benefit_are_never_exclaimed():
    texts = ["Our Fen Coat is perfect for walks! The hood keeps the rain off!"] * 4
    brief = [("name", "Tarn Bag"), ("benefit of canvas", "wears slowly")]
    assert not re.search("^Tarn Bag!|slowly!", "\n".join(refilled(texts, brief)), re.MULTILINE)


def described(*texts):
    return descriptions_of([Sample(None, COAT, text, "ours", None, True) for text in texts])


@pytest.mark.parametrize(
    ("sentence", "times", "expected"),
    [
        ("A hood keeps the rain off!", 1, "The {subject} {benefit}."),
        ("Our Fen Coat has a hood.", 1, "Our {name} has {a feature}."),
        ("If you're looking for long walks, stop.", 4, None),
        ("Wow factor for long walks.", 1, None),
        ("Wow factor for long walks.", 3, "Wow factor for {use}."),
    ],
)
def test_a_sentence_is_reused_if_it_is_attested_or_a_habit(sentence, times, expected):
    found = own_templates(described(*[sentence] * times))
    assert [template.text for template in found] == ([expected] if expected else [])


def test_the_library_lends_only_sentences_in_the_shop_s_words():
    text = "Introducing our lovely blue coat! Great for wet walks. Order yours today!"
    habits = Habits(described(text, text))
    assert Template("Introducing our {praise} {name}.") in habits.templates["name"]
    assert Template("Order yours today.") in habits.templates[CLOSING]
    used = " ".join(t.text for own in habits.templates.values() for t in own).lower()
    assert set(re.findall("[a-z]+", re.sub("{.*?}", "", used))) <= {
        *"introducing our lovely great for order yours today".split(),
        *("it", "they", "the"),  # of the plain sentences
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Our {name} has {a feature}.", "Our Tarn Hat has an ear flap."),
        ("{subject} {benefit}.", "Wool traps warmth."),
        ("{an apt} choice, from {brand}.", "An ideal choice, from Fen & Co."),
        ("What {a praise} hat.", "What a charming hat."),
        ("Made of {material}.", None),  # the wool waits for its benefit
        ("Color {colour}.", None),  # not one colour of two
        ("For {use}.", None),
        ("Made with {subject} that {benefit}.", "Made with wool that traps warmth."),
    ],
)
def test_a_template_is_filled_with_the_articles_that_it_needs(text, expected):
    pairs = [("feature", "Ear Flap"), ("material", "Wool"), ("benefit of wool", "traps warmth")]
    pairs += [("colour", "Red"), ("colour", "Tan"), ("brand", "Fen & Co.")]
    frame = filled(
        Template(text), pairs, {"name": "Tarn Hat", "apt": "ideal", "praise": "charming"}
    )
    assert (frame and text_of(frame)) == expected


def test_no_sentence_of_the_library_states_a_fact():
    for template in library():
        own = set(words(re.sub("{.*?}", "", template.text))) - {"scent"}
        assert own.isdisjoint({*FACT_WORDS, "no", "not", "never", "only"}), template
        assert all(k in (*NAMING, *PHRASES) or standard_of(k) for k in template.kinds), template


@pytest.fixture(scope="module")
def voiced(trained, tmp_path_factory):
    """A tiny model that has learned the shop above, and what the command printed."""
    folder = tmp_path_factory.mktemp("voiced")
    rows = (dict(sample.pairs) | {"description": sample.text} for sample in shop())
    data, recipe = write_jsonl(folder / "shop.jsonl", rows), folder / "recipe.yaml"
    recipe.write_text("steps: 2\nlora_rank: 2\nstandard_attributes: true\nlayout: listing\n")
    options = ["--from", str(trained), "-o", str(folder / "ours"), "--config", str(recipe)]
    with (
        contextlib.redirect_stderr(io.StringIO()) as printed,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setattr(voices, "_TEXTS", 30)
        assert main(["train", "styled2t", str(data), *options]) == 0
    return folder / "ours", printed.getvalue()


def test_training_ends_with_held_out_products_and_what_fell_short(voiced):
    assert voiced[1].count("Not trained on: ") == 3
    assert re.search(r"Say hello to our \w+ Coat!.* \| ", voiced[1])
    assert "Too little time: 2 steps" in voiced[1]


def test_training_ends_with_the_phrasebook_and_its_unused_sentences(voiced):
    assert "phrasebook-ours.csv holds 2 of the shop's own phrases" in voiced[1]
    rows = [Row("standing", "", "", "", "Returns are free."), Row("use", "", "*", "", "a / b")]
    first, _, last = voices.about_phrasebook(rows, "book.csv")
    assert ("holds 2 of" in first, last) == (True, "  Returns are free.")


def test_a_shop_s_references_are_its_own_text_as_typed():
    texts = {
        row.target for row in voices.Shop("ours", described("Ace! " * 90, "Wow."), []).references()
    }
    assert texts == {" ".join(["Ace!"] * 60), "Wow."}


def test_too_little_text_is_told():
    few, bare = descriptions_of(list(shop(9))), described(*["A hat."] * 20)
    told = [next(voices.shortfalls(voices.Shop("ours", own, []), 500)) for own in (few, bare)]
    assert "had 9 descriptions" in told[0]
    assert "only 20 sentences" in told[1]


def test_a_voice_s_phrasebook_is_a_file_that_the_user_edits(voiced, tmp_path):
    folder = shutil.copytree(voiced[0], tmp_path / "copy")
    book = folder / "phrasebook-ours.csv"
    book.write_text(book.read_text().replace("for life", "for a year"))
    pipe, product = tonewright.load(folder), {"title": "Tarn Coat"}
    result = pipe(product, style="ours")
    assert result["details"][-1] == ["", "We mend every seam for a year."]
    assert result["added"][-1]["source"] == "ours"
    loud = [{"entry": "capitals", "match": "batch"}]
    listed = pipe(product | {"batch": "A", "lot": "B"}, style="ours", phrasebook=loud)["details"]
    assert [line for line in listed if line[1] in "AB"] == [["BATCH", "A"], ["Lot", "B"]]
    assert "mend" not in pipe(product, style="plain")["text"]
    assert "mend" not in pipe(product, style="ours", phrasebook=False)["text"]
    assert "mend" not in pipe(product, style="ours", max_chars=30)["text"]


def test_a_second_voice_replays_the_first_and_keeps_its_phrasebook(voiced, tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr(voices, "_TEXTS", 30)
    monkeypatch.setattr(styled2t, "replayed", lambda model, styles: asked.append(styles) or [])
    rows = ({"title": f"Mug {n}", "description": f"Hey, the Mug {n}!"} for n in "ABC")
    data = write_jsonl(tmp_path / "shop.jsonl", rows)
    settings = {"data": [str(data)], "output_dir": str(tmp_path / "next"), "start": str(voiced[0])}
    styled2t.train(StyleD2TRecipe(**settings, steps=1, lora_rank=2))
    old, new = (
        tonewright.load(p).processor.own_phrasebooks for p in (voiced[0], tmp_path / "next")
    )
    assert asked == [{"ours"}]
    assert (new.keys(), new["ours"]) == ({"ours", "next"}, old["ours"])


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
    styled2t.train(StyleD2TRecipe(**settings, steps=3, lora_rank=2, reference_rate=1))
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
    allowed = tonewright.load(folder).processor.allowed_words
    assert [allowed([], style=style).allows("hey") for style in ("plain", "my-voice")] == [
        False,
        True,
    ]


def test_headlines_are_rehearsed_only_in_known_categories():
    rows = corpus_rewrites(5, ["NP VP NP PP NP"], seed=0)
    assert [row.category for row in rows] == ["NP VP NP PP NP"] * 5
