"""The planner that selects, the sampled output layer, and the ranker of candidates."""

import pytest
import torch
from conftest import KETTLE, MUG, write_jsonl

import tonewright
from modeling_styled2t.planner import Selection
from modeling_styled2t.ranking_model import Ranker, features, frame
from tonewright.training.copy_ranker import cross_validated, fit
from tonewright.training.recipe import StyleD2TRecipe
from tonewright.training.styled2t import train


@pytest.fixture
def selecting(make_model):
    return make_model(planner="selecting", planner_dropout=0.0)


def test_the_planner_learns_where_to_stop(selecting, processor):
    inputs = processor(data=[KETTLE, MUG], plan=[[3, 0], [0, 1]], target="A mug.")
    optimizer = torch.optim.Adam(selecting.planner.parameters(), 0.03)
    for _ in range(60):
        optimizer.zero_grad()
        selecting(**inputs).loss_terms["plan"].backward()
        optimizer.step()
    plan = selecting.encode(**processor(data=[KETTLE, MUG])).plan
    assert plan.tolist() == [[3, 0, -100, -100], [0, 1, -100, -100]]


def test_the_encoder_sees_only_the_selected_pairs(selecting, processor):
    alone = {"capacity": "1.7 L", "title": "Ridge Kettle"}
    first, second = (
        selecting.encode(**processor(data=[data], plan=[plan]), selection=Selection(closed=True))
        for data, plan in ((KETTLE, [3, 0]), (alone, [0, 1]))
    )
    torch.testing.assert_close(first.last_hidden_state, second.last_hidden_state)


def test_it_stops_only_after_the_required_pairs_and_a_whole_list(selecting, processor):
    eager = torch.zeros(1, 4, 5)
    eager[..., 4], eager[..., 1] = 1000, 100  # stop if allowed, and else take the first colour

    def plan(*required):
        mask = torch.tensor([[at in required for at in range(4)]])
        return selecting.encode(
            **processor(data=[KETTLE]), selection=Selection(False, mask, eager)
        ).plan

    assert plan().tolist() == [[1, 2, -100, -100]]
    assert 3 in plan(3)[0, 2:]


def test_a_guarded_generate_plans_every_pair(selecting, processor):
    inputs = processor(data=[KETTLE], guard=True)
    output = selecting.generate(**inputs, max_length=4, return_dict_in_generate=True)
    assert sorted(output.plan[0].tolist()) == [0, 1, 2, 3]


def test_a_sampled_output_layer_gives_a_lower_bound_that_reaches_the_loss(make_model, processor):
    inputs = processor(data=[MUG], target="The Tin Mug is green.")
    off = {"dropout": 0.0, "planner_dropout": 0.0}
    whole, few, many = (
        make_model(sampled_vocabulary=count, **off)
        .train()(**inputs)
        .loss_terms["generation"]
        .item()
        for count in (None, 40, 4000)
    )
    assert few < whole == pytest.approx(many)


def test_a_frame_has_slots_for_values_and_subjects():
    pairs = [("name", "Tin Mug"), ("use", "brewing tea"), ("benefit of enamel", "wipes clean")]
    found = frame("For brewing tea, the Tin Mug's enamel wipes clean.", pairs)
    assert " ".join(found) == "for <doing> , the <name> 's <subject> <benefit> ."


def test_the_ranker_learns_a_reader_s_taste(tmp_path):
    def candidate(text, name, rating):
        pairs = [["name", name]]
        return {
            "pairs": pairs,
            "text": text.format(name),
            "log_probs": [],
            "tokens": 4,
            "rating": rating,
        }

    liked, disliked = "Meet the {}.", "Behold the {}."
    products = [
        {
            "style": "plain",
            "candidates": [candidate(disliked, f"Mug {n}", 1), candidate(liked, f"Mug {n}", 3)],
        }
        for n in range(20)
    ]
    fit(products).save(tmp_path / "ranker.json")
    ranker = Ranker.load(tmp_path / "ranker.json")
    good, bad = (
        ranker(features(t.format("Jug"), [("name", "Jug")], [], "plain")) for t in (liked, disliked)
    )
    assert good >= ranker.good > bad
    assert cross_validated(products) == {"at random": 0.5, "likeliest": 0, "ranker": 1, "ideal": 1}


@pytest.fixture(scope="module")
def woven(bart, tmp_path_factory):
    """A tiny model of the standard attributes, with a phrasebook, and a voice for restaurants."""
    folder = tmp_path_factory.mktemp("woven")
    (folder / "book.csv").write_text(
        "entry,family,match,phrase\nuse,home,mug,tea\nuse,home,lamp,reading\n"
    )
    rows = []
    for n, name in enumerate(["Ridge", "Fen", "Tarn", "Beck", "Fell", "Moor"] * 2):
        title, use = (f"{name} Mug", "tea") if n < 6 else (f"{name} Lamp", "reading")
        pairs, stars = [["name", title], ["colour", "red"]], ["red", "blue", "pink"][n % 3]
        rows.append(
            {"pairs": [*pairs, ["use", use]], "texts": {"plain": f"The {title} is for {use}."}}
        )
        rows.append({"pairs": pairs, "texts": {"plain": f"The {title} is red."}})
        pairs = [["name", title], ["area", stars], ["food", "green"]]
        rows.append({"pairs": pairs, "texts": {"guide": f"Wow, {title}! Get {stars}, green!"}})
    data = write_jsonl(folder / "rows.jsonl", ({**row, "split": "train"} for row in rows))
    recipe = StyleD2TRecipe(
        data=[str(data)],
        output_dir=str(folder / "model"),
        start=bart,
        model={"planner": "selecting", "planner_dim": 8, "dropout": 0.0, "pseudo_weight": 0.0},
        layout="listing",
        standard_attributes=True,
        phrasebook=str(folder / "book.csv"),
        lora_rank=None,
        learning_rate=1e-2,
        per_style=8,
        steps=250,
        swap_rate=0,
        reference_rate=0.5,
    )
    train(recipe)
    return tonewright.load(folder / "model")


def test_a_trained_model_weaves_its_phrasebook_and_lists_the_rest(woven):
    product = {"Title": "Fen Mug", "Color": "red", "Dishwasher safe": "N"}
    result = woven(product)
    assert result["text"] == "The Fen Mug is for tea.\n\nColor: red\nDishwasher safe: no"
    assert result["added"] == [{"for": "mug", "phrase": "tea", "source": "built-in"}]
    assert woven(product, phrasebook=False)["paragraph"] == "The Fen Mug is red."
    own = [{"entry": "use", "match": "mug", "phrase": ""}]
    assert woven(product, phrasebook=own)["added"] == woven(product, ban="tea")["added"] == []


def test_a_voice_of_a_data_set_keeps_its_own_attributes_and_layout(woven):
    result = woven(
        {"name": "Fen Mug", "area": "blue", "food": "green", "price": "9"}, style="guide"
    )
    assert result["text"] == "Wow, Fen Mug! Get blue, green! Price: 9."
