"""The guard for product copy: its checks, its constraints on decoding, and writing in parts."""

import pytest
import torch
from conftest import KETTLE, MUG
from hypothesis import given
from hypothesis import strategies as st

import tonewright
from modeling_styled2t.composing import Brief, Draft, compose, compose_within
from modeling_styled2t.decoding_guard import UNLIMITED, DecodingGuard
from modeling_styled2t.decoding_sampling import SeededChoice, Start
from modeling_styled2t.guard_checks import errors, faults
from modeling_styled2t.guard_vocabulary import Licence, voice_words
from modeling_styled2t.insisting import Demand, Insistence, phrases_of
from modeling_styled2t.text_language import other_language
from modeling_styled2t.text_mentions import coverage, occurrences
from modeling_styled2t.text_sentences import sentences
from modeling_styled2t.text_spelling import with_acronyms, with_capitals

SOFA = [("width", "228 cm"), ("seat width", "180 cm"), ("height", "83 cm"), ("color", "Fog")]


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
        ("Its gauge is 14. It has a strap.", ["states nothing: It has a strap."]),
        ("It is red, with no gauge and a Solid pattern.", ["denied: gauge: 14"]),
        ("It is red (with a Solid pattern.", ["a bracket is not closed"]),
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


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("Fen Capri style, in our Pants range. Size 44.", None),
        ("Fen. Capri range. Pants range. Size 44.", "not a range of the input: Capri range"),
        ("Fen Capri Pants, size 44, in our Fen section.", None),
        (
            "Fen Capri Pants, size 44, in our news section.",
            "not a range of the input: news section",
        ),
        ("Fen Capri Pants in size 44 and above.", "stretched by 'and above': size: 44"),
    ],
)
def test_a_text_makes_up_no_range(text, error):
    found = errors(text, [("title", "Fen"), ("type", "Pants"), ("style", "Capri"), ("size", "44")])
    assert [e for e in found if e.startswith(("not a range", "stretched"))] == [error] * bool(error)


def test_a_value_that_opens_a_sentence_gets_a_capital():
    pairs = [("brand", "adix"), ("feature", "fully lined"), ("fits", "iPhone"), ("no.", "ab1")]
    text = "adix. fully lined. iPhone. Its no. ab1 is fully lined."
    assert with_capitals(text, pairs) == "adix. Fully lined. iPhone. Its no. ab1 is fully lined."


def test_a_long_specification_list_names_each_attribute():
    pairs = [("vent hose", "Not required"), *((f"{letter}alix", "yes") for letter in "bcdfghjklm")]
    assert errors("Vent hose: Not required.", pairs) == []
    assert errors("Not required.", pairs) == ["not tied to its attribute: vent hose: Not required"]


def test_a_clause_on_the_range_is_not_about_the_product():
    pairs = [("type", "shoes"), ("size", "41")]
    assert errors("It is in the shoes range, which comes in size 41.", pairs) == [
        "tied to type: size: 41"
    ]


def test_a_title_may_respell_a_number_but_does_not_then_state_it():
    pairs = [("title", "CAP 470µF"), ("capacitance", "470 µF")]
    assert faults("Meet the CAP 470µF.", pairs) == ["not stated: capacitance: 470 µF"]


def test_insistence_pulls_and_then_forces_a_phrase():
    def choices(ids):
        scores = torch.tensor([[9.0, 4.0, 0.0, 0.0]])  # it would end, or else say 1
        return Insistence([Demand([[[2, 3]]], 1)], [0])(torch.tensor([ids]), scores).argmax().item()

    assert [choices(ids) for ids in ([1], [1, 1, 1], [1, 2], [1, 2, 3])] == [1, 2, 3, 0]
    only_the_end = torch.tensor([[0, -torch.inf, -torch.inf, -torch.inf]])
    assert Insistence([Demand([[[2]]], 1)], [0])(torch.tensor([[1]]), only_the_end).argmax() == 0
    assert phrases_of([("Weight (kg)", "1.5")], str.lower) == ["weight", "1.5 kg"]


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
    borrowed = Licence.of(pairs, references=["Meet the Orrow kettle!"])
    assert errors("Meet the Orrow coat.", pairs, borrowed) == ["word not in the input: orrow"]
    narrow = Licence.of(pairs, voice={"the", "is", "lovely"})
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


def run(writing, write):
    requests = []
    try:
        requests.append(next(writing))
        while True:
            requests.append(writing.send(write(requests[-1])))
    except StopIteration as done:
        return done.value, requests


def writer(request, skip=(), swap=False):
    """A stand-in for the model: a sentence a pair, and a closing flourish."""
    order = list(dict.fromkeys([*request.plan, *range(len(request.pairs))]))
    pairs = [request.pairs[at] for at in order if request.pairs[at][0] not in skip]
    if swap and not request.attempt:
        pairs[1:3] = [(pairs[1][0], pairs[2][1]), (pairs[2][0], pairs[1][1])]
    return Draft(" ".join([*(f"Its {name} is {value}." for name, value in pairs), "Enjoy!"]), order)


def brief(count, **changes):
    names = [f"{a}{b}ix" for a in "bdfgkmprt" for b in ("al", "or", "un", "em", "ib", "ap", "ov")]
    pairs = [("title", "Fen Mug"), *((names[n], f"{n + 10} mm") for n in range(count - 1))]
    return Brief(pairs, [5] * count, [], Licence.of(pairs), **{"tries": 3, **changes})


@given(st.integers(1, 60), st.booleans())
def test_a_long_product_is_written_in_parts(count, guard):
    asked = brief(count, guard=guard)
    draft, requests = run(compose(asked), writer)
    assert asked.faults(draft) == []
    assert draft.plan == list(range(count))
    assert draft.text.count("Enjoy!") == 1
    assert max(len(request.pairs) for request in requests) <= 11
    assert {request.opening for request in requests[1:]} <= {"Its title is Fen Mug."}


def test_only_the_faulty_sentences_are_written_again():
    asked = brief(5)
    draft, (_, again) = run(compose(asked), lambda request: writer(request, swap=True))
    assert again.pairs == asked.pairs[:3]
    assert (asked.faults(draft), draft.plan) == ([], [0, 3, 4, 1, 2])


def test_a_bad_first_sentence_does_not_force_the_later_pairs():
    def write(request):
        bad = len(request.pairs) > 1 and not request.opening
        return Draft("Its title is Fen Mug 99.", [0]) if bad else writer(request)

    draft, requests = run(compose(brief(4)), write)
    assert brief(4).faults(draft) == []
    assert [len(request.insisted) for request in requests] == [0, 0, 1, 0]


def test_a_pair_that_never_comes_is_given_up_and_named():
    asked = brief(30)
    draft, _ = run(compose(asked), lambda request: writer(request, skip=["borix"]))
    assert asked.faults(draft) == ["not stated: borix: 11 mm"]


@given(st.integers(21, 250))
def test_a_length_limit_costs_the_last_planned_pairs(limit):
    asked = brief(9)
    draft, _ = run(compose_within(asked, limit), writer)
    kept = 9 - len(draft.left_out)
    assert list(draft.left_out) == list(range(kept, 9))
    assert coverage(draft.text, asked.pairs[:kept]) == 1
    assert len(draft.text) <= limit
    assert kept == 9 or len(draft.text) + len(" Its balix is 10 mm.") > limit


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


def test_seeded_choice_forces_then_draws_among_close_tokens():
    scores = torch.tensor([0.5, 0.1, 0.4]).log().expand(200, 3)
    choice = SeededChoice([Start([1], 1, seed) for seed in range(200)])
    forced, drawn, greedy = (
        choice(torch.zeros(200, n), scores).argmax(-1).tolist() for n in (1, 2, 3)
    )
    assert (set(forced), set(drawn), set(greedy)) == ({1}, {0, 2}, {0})
    assert drawn.count(2) / 200 == pytest.approx(4 / 9, abs=0.1)
