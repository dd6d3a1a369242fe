"""The guard for product copy: its checks and its constraints on decoding."""

import pytest
import torch
from conftest import KETTLE, MUG
from hypothesis import given
from hypothesis import strategies as st

import tonewright
from modeling_styled2t import guard_checks
from modeling_styled2t.decoding_guard import UNLIMITED, DecodingGuard
from modeling_styled2t.decoding_sampling import Sampling, SeededChoice
from modeling_styled2t.guard_vocabulary import AllowedWords, voice_words
from modeling_styled2t.text_language import other_language
from modeling_styled2t.text_mentions import mentions, occurrences
from modeling_styled2t.text_sentences import sentences
from modeling_styled2t.text_spelling import with_acronyms, with_capitals

SOFA = [("width", "228 cm"), ("seat width", "180 cm"), ("height", "83 cm"), ("color", "Fog")]


def errors(*arguments, **options):
    return list(map(str, guard_checks.errors(*arguments, **options)))


def faults(text, pairs):
    missing = [pair for pair, span in zip(pairs, mentions(text, pairs), strict=True) if not span]
    return [*(f"not stated: {name}: {value}" for name, value in missing), *errors(text, pairs)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is 228 cm wide and 83 cm tall, with a seat width of 180 cm.", []),
        ("Width 228 cm, seat width 180 cm. Height: 83 cm. Fog.", []),
        ("Its height is 228 cm.", ["tied to height: width: 228 cm"]),
        ("Its seat width is 228 cm.", ["tied to seat width: width: 228 cm"]),
        ("It is 180 cm wide.", ["not tied to its attribute: seat width: 180 cm"]),
        ("It measures 83 cm.", ["not tied to its attribute: height: 83 cm"]),
        ("Its height is Fog.", ["tied to height: color: Fog"]),
        ("It weighs 83 cm.", ["tied to weight: height: 83 cm"]),
    ],
)
def test_a_value_is_tied_to_its_attribute(text, expected):
    assert errors(text, SOFA) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It has a Solid pattern and a red Padded strap. Its gauge is 14.", []),
        ("It has a Solid, Padded strap.", ["tied to strap: pattern: Solid"]),
        ("It has no Padded strap.", ["denied: strap: Padded"]),
        ("Its gauge is 14, and it is R14.", ["stray number: r14"]),
        ("Its gauge is 14 and above.", ["stretched by 'and above': gauge: 14"]),
        ('It is red."', ['garbled: unpaired "']),
        ("It is red.[a]", ["garbled: .["]),
        ("It is red, with no gauge and a Solid pattern.", ["denied: gauge: 14"]),
        ("It is red (with a Solid pattern.", ["garbled: unpaired ()"]),
        ("It has 2 kg of weight.", ["respelt: weight: 2kg"]),
    ],
)
def test_a_value_is_not_garbled(text, expected):
    pairs = {"pattern": "Solid", "strap": "Padded", "color": "red", "gauge": "14", "weight": "2kg"}
    assert errors(text, list(pairs.items())) == expected


@pytest.mark.parametrize(
    ("text", "garbled"),
    [
        ("The Bora Bora Mug is is blue.", True),
        ("The is Bora Bora Mug blue.", True),
        ("The Bora Bora Mug.. It is blue.", True),
        ("The Bora Bora Mug is blue and.", True),
        ("Bora Bora Mug. B blue.", True),
        ("The blue Bora Bora Mug comes in color .", True),
        ("Its color is , and the Bora Bora Mug is blue.", True),
        ("The Bora Bora Mug is blue .", False),  # as a model of tokenised texts writes
        ("The Bora Bora Mug is ours and is, of course, blue...", False),
    ],
)
def test_nonsense_in_allowed_words_is_an_error(text, garbled):
    found = errors(text, [("title", "Bora Bora Mug"), ("color", "blue")])
    assert any(error.startswith("garbled") for error in found) == garbled


def test_a_value_that_opens_a_sentence_gets_a_capital():
    pairs = [("brand", "adix"), ("feature", "fully lined"), ("fits", "iPhone"), ("no.", "ab1")]
    text = "adix. fully lined. iPhone. Its no. ab1 is fully lined."
    assert with_capitals(text, pairs) == "adix. Fully lined. iPhone. Its no. ab1 is fully lined."


def test_a_title_may_respell_a_number_but_does_not_then_state_it():
    pairs = [("title", "CAP 470µF"), ("capacitance", "470 µF")]
    assert faults("Meet the CAP 470µF.", pairs) == ["not stated: capacitance: 470 µF"]


def test_equal_numbers_each_need_a_place():
    pairs = [("width", "10 mm"), ("height", "10 mm"), ("input", "3 to 5 V"), ("output", "5 V")]
    assert faults("It is 10 mm tall and 10 mm wide. Input 3 to 5 V, output 5 V.", pairs) == []
    assert faults("Its height is 10 mm, and its input is 3 to 5 V.", pairs) == [
        "not stated: width: 10 mm",
        "not stated: output: 5 V",
    ]


def test_a_yes_no_fact_is_the_right_way_round():
    pairs = [("battery capacity", "5 Ah"), ("battery included", "no")]
    assert faults("Its battery capacity is 5 Ah. A battery is not included.", pairs) == []
    assert errors("Its battery capacity is 5 Ah.", pairs) == []
    assert errors("A battery is included.", pairs) == ["the wrong way round: battery included: no"]


def test_words_need_a_source():
    pairs = [("title", "Fen Coat"), ("lining", "silk"), ("feature", "water resistant")]
    assert errors("The Fen Coat is lined in silk, and water resistant.", pairs) == []
    assert errors("A waterproof grey coat in two sizes.", pairs) == [
        f"word not in the input: {word}" for word in ("waterproof", "grey", "two")
    ]
    borrowed = AllowedWords.of(pairs, references=["Meet the Orrow kettle!"])
    assert errors("Meet the Orrow coat.", pairs, borrowed) == ["word not in the input: orrow"]
    narrow = AllowedWords.of(pairs, voice={"the", "is", "lovely"})
    assert errors("The coat is lovely.", pairs, narrow) == []
    assert errors("The coat is cosy.", pairs, narrow) == ["word not in the input: cosy"]
    assert errors("A Must-Have coat.", pairs, ban=["must have"]) == ["banned phrase: must have"]


def test_a_voice_is_what_it_adds_to_many_products():
    texts = [(n, [("title", "Mug")], f"The lovely waterproof Mug{' wow' * n}") for n in range(3)]
    assert voice_words(texts) == {"the", "lovely"}


@pytest.mark.parametrize(
    ("pairs", "expected"),
    [
        ([("Title", "Damen Jacke aus Wolle"), ("Size", "M")], "German"),
        ([("couleur", "rouge"), ("taille", "M")], "French"),
        ([("颜色", "黑色")], "the CJK script"),
        ([("title", "Чайник")], "the Cyrillic script"),
        ([("väri", "punainen"), ("koko", "suuri")], "another language"),
        ([("title", "Lareida Blouse"), ("vendor", "Les Copains et Cie"), ("color", "Noir")], None),
    ],
)
def test_another_language_is_noticed(pairs, expected):
    english = {"title", "size", "vendor", "color", "blouse"}.__contains__
    assert other_language(pairs, {"the", "is"}, english) == expected


def test_a_learned_language_is_not_warned_of():
    assert other_language([("Farbe", "rot")], {"und", "mit", "der"}, bool) is None
    assert other_language([("颜色", "黑色")], {"的", "很"}, bool) is None
    assert other_language([("color", "red")], {"的", "很"}, bool) == "the Latin script"


def test_acronyms_get_their_capitals_back():
    pairs = [("RoHS", "yes"), ("mpn", "led-4"), ("LED light", "yes"), ("COLOR", "red")]
    text = "Its color is red, its mpn is led-4, and it has rohs and a led light."
    expected = "Its color is red, its MPN is led-4, and it has RoHS and a LED light."
    assert with_acronyms(text, pairs, {"color"}) == expected


def allowed(written, end=0):
    """Token 0 ends; 1 and 2 are free; the value is 3 4, once; 5 has no source; 1 2 is banned."""
    budget = torch.tensor([[UNLIMITED] * 3 + [1, 1, 0]], dtype=torch.uint8)
    rules = torch.tensor([[[[3, 4]]]]), torch.tensor([[[-1]]]), torch.tensor([[[1, 2]]])
    scores = DecodingGuard(budget, *rules, end)(torch.tensor([written]), torch.zeros(1, 6))
    return scores[0].isfinite().nonzero().flatten().tolist()


def test_the_rules_of_decoding():
    assert allowed([2]) == [1, 2, 3, 4]
    assert allowed([2], end=None) == [0, 1, 2, 3, 4]
    assert allowed([2, 3]) == [4]
    assert allowed([2, 3, 4]) == [0, 1, 2]
    assert allowed([3, 4, 1]) == [0, 1]


@pytest.mark.parametrize("beams", [1, 3])
def test_generate_obeys_the_processor_s_guard(trained, beams):
    pipe = tonewright.load(trained)
    product = {"title": "Fen Mug", "color": "blue"}

    def text(**guard):
        inputs = pipe.processor(data=[MUG, product], style="loud", **guard)
        ids = pipe.model.generate(**inputs, num_beams=beams)
        return pipe.processor.batch_decode(ids, skip_special_tokens=True)[1]

    assert text() == text(guard=True) == "Wow, blue! Get the Fen Mug!"
    assert not occurrences(text(guard=True, ban="get the"), "get the")


def test_an_untrained_model_writes_no_number_of_its_own(model, processor):
    torch.manual_seed(0)
    inputs = processor(data=[KETTLE] * 8, guard=True)
    texts = processor.batch_decode(model.generate(**inputs, do_sample=True, top_k=0, max_length=60))
    assert not set("".join(texts)) & set("02345689")


@given(st.text("aB .!", max_size=30))
def test_sentences_lose_nothing(text):
    assert "".join(sentences(text, [("brand", "B. B")])).rstrip() == text.rstrip()


def test_the_pipeline_s_options(trained):
    pipe, product = tonewright.load(trained), {"title": "Fen Mug", "color": "blue"}
    assert not occurrences(pipe(product, style="loud", ban="wow")["text"], "wow")
    assert "banned phrase: wow" in pipe(product, style="loud", ban="wow", guard=False)["warnings"]
    assert pipe(product, max_chars=20)["warnings"] == []
    assert pipe(product, max_chars=3)["warnings"][-1].startswith("longer than 3 characters")
    result = pipe(product, alternatives=2)
    assert result["text"] not in result["alternatives"]
    assert "Cyrillic" in pipe({"title": "Чайник"})["warnings"][0]


def test_seeded_choice_starts_then_draws_among_close_tokens():
    scores = torch.tensor([0.5, 0.1, 0.4]).log().expand(200, 3)
    choice = SeededChoice([Sampling(1, seed) for seed in range(200)], start=1)
    first, drawn, greedy = (
        choice(torch.zeros(200, n), scores).argmax(-1).tolist() for n in (1, 2, 3)
    )
    assert (set(first), set(drawn), set(greedy)) == ({1}, {0, 2}, {0})
    assert drawn.count(2) / 200 == pytest.approx(4 / 9, abs=0.1)
    log_probs = [step.log_prob for step in choice.steps[drawn.index(2)]]
    assert torch.tensor(log_probs).exp().tolist() == pytest.approx([0.4, 0.5])


@pytest.mark.parametrize(
    ("text", "beside"),
    [
        ("The Tarn Mug is stoneware, which holds the heat.", True),
        ("Stoneware holds the heat. The Tarn Mug has a lid.", True),
        ("The Tarn Mug is stoneware, with a lid that holds the heat.", False),
        ("The Tarn Mug is stoneware. It holds the heat.", False),
    ],
)
def test_a_benefit_stands_with_its_subject(text, beside):
    pairs = [("name", "Tarn Mug"), ("material", "stoneware"), ("feature", "lid")]
    fault = "not beside its subject: benefit of stoneware: holds the heat"
    assert errors(text, [*pairs, ("benefit of stoneware", "holds the heat")]) == [fault] * (
        not beside
    )


def test_a_value_is_stated_whole_or_not_at_all():
    pairs = [("name", "Moto Jacket"), ("material", "faux leather")]
    allowed = AllowedWords.of(pairs, voice={"the", "is", "here"})
    assert errors("The Moto Jacket is here.", pairs, allowed) == []
    assert errors(
        "The Moto Jacket is a ride here, a ride.",
        [pairs[0], ("use", "a ride here")],
        AllowedWords.of([*pairs, ("use", "a ride")], allowed.voice | {"a"}),
    )
    assert errors("The Moto Jacket is leather.", pairs, allowed) == [
        "stated only in part: material: faux leather"
    ]


def test_a_benefit_s_subject_is_not_the_end_of_the_name():
    pairs = [("name", "Ring with Diamond"), ("benefit of diamond", "flashes")]
    assert errors("The Ring with Diamond. The diamond flashes.", pairs) == []
    assert errors("The Ring with Diamond flashes.", pairs) == [
        "not beside its subject: benefit of diamond: flashes"
    ]
