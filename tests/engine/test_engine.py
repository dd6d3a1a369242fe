import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from conftest import KETTLE, MUG, headline_rows, shop_rows
from hypothesis import given
from hypothesis import strategies as st

import tonewright
from modeling_styled2t.decoding_sampling import Sampling
from tonewright import engine
from tonewright.engine import graphs, store
from tonewright.engine.guessing import Cues, Guesser
from tonewright.engine.runtime import Session

PRODUCTS = [{"title": row["title"], "color": row["color"]} for row in shop_rows()][::2]
CUES = Cues(lead_ins=frozenset([1, 4]), full_stop=3, end=2)


@pytest.fixture(scope="module")
def fast(trained):
    return tonewright.load(trained, "fast")


@pytest.fixture(scope="module")
def stock(trained):
    return tonewright.load(trained)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TONEWRIGHT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "engine"


def texts(results):
    return [result["text"] for result in results]


@pytest.mark.parametrize("levels", [63, 127])
def test_an_int8_product_is_near_the_exact_one_and_ignores_other_rows(levels):
    if levels > store.weight_levels():
        pytest.skip("this processor overflows with eight-bit weights")
    generator = torch.Generator().manual_seed(0)
    weight, bias, rows = (torch.randn(s, generator=generator) for s in [(9, 64), (9,), (3, 64)])
    rows[1] *= 1000
    rows[2] = 0
    session = Session(graphs.linear_graph(weight, bias, levels))
    (found,) = session({"rows": rows.numpy()})
    errors = np.abs(found - (rows @ weight.T + bias).numpy()).max(1)
    assert (errors <= [0.5, 500, 1e-6]).all()  # five times the rounding error of 64 terms
    assert (session({"rows": rows[:1].numpy()})[0] == found[:1]).all()


def test_padded_rows_get_the_stock_model_s_logits(fast, stock):
    inputs = stock.processor(data=[KETTLE, MUG], target=["The Ridge Kettle is red.", "Wow!"])
    ids = inputs.pop("labels").clamp(min=1)
    with torch.no_grad():
        ours, theirs = (p.model(**inputs, decoder_input_ids=ids).logits for p in (fast, stock))
    assert (ours - theirs).abs().mean() < 0.03 * theirs.std()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"style": "loud"},
        {"guard": False},
        {"reference": "Wow, red! Get the Fen Mug!"},
        {"batch_size": 1},
        {"batch_size": 5, "seed": 3},
        {"plan": [1], "style": "loud"},
        {"keep_order": True, "layout": "listing"},
        {"phrasebook": False, "candidates": 1},
        {"alternatives": 1},
        {"max_chars": 24},
        {"ban": "red"},
    ],
    ids=str,
)
def test_the_engines_write_the_same_copy(fast, stock, options):
    assert fast(PRODUCTS, **options) == stock(PRODUCTS, **options)


def test_style_strength_acts_on_both_engines(fast, stock, monkeypatch):
    plain = texts(stock(PRODUCTS, style="plain"))
    for pipe in (fast, stock):  # the centres are mirrored about their mean
        monkeypatch.setattr(pipe.model.config, "style_strength", -1.0)
        assert texts(pipe(PRODUCTS, style="loud")) == plain


def test_the_guard_holds_for_values_that_the_model_never_saw(fast):
    product = {"title": "Zyx 90 Jug", "color": "mauve", "capacity": "1.7 L"}
    result = fast(product, ban="is")
    assert " is " not in result["text"]
    for name, value in product.items():
        assert value.lower() in result["text"].lower() or any(name in w for w in result["warnings"])


def test_wrong_guesses_change_no_text(fast, monkeypatch):
    expected = fast(PRODUCTS)
    monkeypatch.setattr(Guesser, "guess", lambda self, least, most: [7, 2, 90][: max(most, 0)])
    assert fast(PRODUCTS) == expected


def test_guesses_spare_most_passes_once_the_voice_is_known(fast, monkeypatch):
    fast(PRODUCTS[:8])
    passes, step = [], fast.model.model.decoder.step
    monkeypatch.setattr(fast.model.model.decoder, "step", lambda *a: passes.append(1) or step(*a))
    tokens = fast.processor.text_ids(fast(PRODUCTS[9])["text"])
    assert len(passes) <= len(tokens) // 2


def test_a_guess_puts_new_values_into_a_known_frame():
    habits = {}
    for title, colour in ([10, 11], [20]), ([12], [21]), ([13, 14], [22]):
        guesser = Guesser(habits, [("title", [title]), ("color", [colour])], [0], CUES)
        for token in [5, *title, 6, *colour, 2]:
            guesser.learn(token)
    guesser = Guesser(habits, [("title", [[15, 16, 17]]), ("color", [[23]])], [0], CUES)
    assert guesser.guess(0.5, 20) == [5, 15, 16, 17, 6, 23]  # the end token needs no pass
    assert guesser.guess(0.5, 2) == [5, 15]
    assert guesser.guess(0.95, 20) == []


def test_with_no_earlier_text_a_value_is_guessed_after_a_lead_in_and_a_stop_after_the_last():
    guesser, guesses = Guesser({}, [("title", [[15, 16]]), ("color", [[23]])], [0], CUES), []
    for token in [4, 15, 16, 9, 1, 23, 3]:
        guesser.learn(token)
        guesses.append(guesser.guess(0.3, 20))
    assert guesses == [[15, 16], [16], [], [], [23, 3], [3], []]


def test_the_cues_are_the_tokenizer_s_own(fast):
    cues, decode = Cues.of(fast.processor), fast.processor.tokenizer.decode
    assert (decode([cues.full_stop]), decode([cues.end])) == (".", "</s>")
    assert {" The", " the"} <= {decode([token]) for token in cues.lead_ins}


def test_a_plan_is_encoded_once_for_all_its_candidates(fast, monkeypatch):
    monkeypatch.setattr(Sampling, "repeats", lambda self, steps: False)
    encoded, encode = [], fast._encode
    monkeypatch.setattr(
        fast, "_encode", lambda x, v: encoded.append(len(x["plan"])) or encode(x, v)
    )
    (drafts,) = fast.drafts(PRODUCTS[:1], 4, plan=[0, 1])
    assert [draft.text for draft in drafts] == ["The Ridge Mug is red."]
    assert encoded == [1]


TOKENS = st.lists(st.integers(0, 5), min_size=1, max_size=3)
VALUES = st.lists(st.tuples(st.sampled_from("ab"), st.lists(TOKENS, min_size=1, max_size=3)))


@given(st.lists(st.tuples(VALUES, st.lists(st.integers(0, 5))), max_size=4))
def test_a_guess_is_always_real_tokens_within_the_limit(runs):
    habits = {}
    for values, tokens in runs:
        guesser = Guesser(habits, values, [0], CUES)
        for token in tokens:
            guess = guesser.guess(0.01, 4)
            assert len(guess) <= 4
            assert set(guess) <= set(range(6))
            guesser.learn(token)


def test_the_engines_write_the_same_headlines(trained_dhst):
    sources = [row["plain"] for row in headline_rows()]
    ours, theirs = (tonewright.load(trained_dhst, name)(sources) for name in ("fast", "stock"))
    assert any(row["changed"] for row in ours)
    # Where the tiny model is torn between names, int8 rounding may pick another runner-up.
    assert sum(a != b for a, b in zip(texts(ours), texts(theirs), strict=True)) <= 2


def test_beams_go_to_the_stock_engine_which_is_said_once(trained, stock, caplog):
    fast = tonewright.load(trained, "fast")
    assert [fast(MUG, num_beams=2) for _ in range(2)] == [stock(MUG, num_beams=2)] * 2
    assert caplog.text.count("the fast one has no num_beams") == 1


@pytest.mark.parametrize(
    ("file", "setting"),
    [("config", {"activation_function": "relu"}), ("generation_config", {"num_beams": 2})],
)
def test_a_model_that_it_cannot_serve_falls_back(trained, tmp_path, caplog, file, setting):
    path = shutil.copytree(trained, tmp_path / "model") / f"{file}.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | setting))
    assert type(tonewright.load(path.parent, "fast")).__name__ == "StockCopy"
    assert "Using the stock engine" in caplog.text


def test_a_damaged_cache_is_made_again_and_a_whole_one_is_used(trained, fast, cache, monkeypatch):
    tonewright.load(trained, "fast")
    (graph,) = cache.glob("*/decoder.onnx")
    whole = graph.read_bytes()
    graph.write_bytes(whole[:-2000] + bytes(2000))
    tonewright.load(trained, "fast")
    assert graph.read_bytes() == whole
    monkeypatch.setattr(engine, "open_model", None)
    assert tonewright.load(trained, "fast")(MUG) == fast(MUG)


def test_other_weights_get_their_own_entry_and_the_oldest_go(trained, tmp_path, cache, monkeypatch):
    monkeypatch.setattr(store, "_MOST_MODELS", 2)
    pipe, seen = tonewright.load(trained), []
    for step in range(3):
        pipe.model.final_logits_bias[0, 5] = step
        pipe.save_pretrained(tmp_path / "model")
        assert tonewright.load(tmp_path / "model", "fast").model.final_logits_bias[0, 5] == step
        seen += set(cache.iterdir()) - set(seen)
    assert set(cache.iterdir()) == set(seen[1:])


def test_it_works_where_no_cache_can_be_written(trained, fast, cache, caplog):
    cache.parent.write_text("a file")
    assert tonewright.load(trained, "fast")(MUG) == fast(MUG)
    assert "TONEWRIGHT_CACHE" in caplog.text


def test_the_runtime_s_telemetry_is_off():
    code = "import os, tonewright.engine.runtime; assert os.environ['ORT_DISABLE_TELEMETRY'] == '1'"
    env = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    subprocess.run([sys.executable, "-c", code], env=env, check=True)


def test_both_pipelines_run_in_bfloat16_as_on_a_gpu(trained, trained_dhst, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: True)
    for folder, inputs in ((trained, PRODUCTS[:4]), (trained_dhst, ["Fen to buy Lamp"])):
        halved = engine._in_bfloat16(tonewright.load(folder))
        assert halved.model.dtype == torch.bfloat16
        assert texts(halved(inputs)) == texts(tonewright.load(folder)(inputs))
