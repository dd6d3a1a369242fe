"""A model that writes German, which our word rules do not know."""

import json

import pytest
from backbones import write_backbone
from conftest import ROOT
from transformers import AutoTokenizer

from datasets_scripts.styled2t_dataset import load_triplets
from modeling_styled2t import StyleD2TModel, StyleD2TPipeline, StyleD2TProcessor
from modeling_styled2t.listing_writer import Draft

DATA = ROOT / "examples" / "produkte.jsonl"
JUG = {"Titel": "Krug Fenna", "Material": "Glas", "Gewicht": "420 g"}
TRUE = "Der Krug Fenna besteht aus Glas und wiegt 420 g."


@pytest.fixture(scope="module")
def pipe(tmp_path_factory):
    rows = load_triplets([str(DATA)])["train"]
    t5 = write_backbone("t5", tmp_path_factory.mktemp("t5"), [row.target for row in rows])
    processor = StyleD2TProcessor(AutoTokenizer.from_pretrained(t5), layout="listing")
    processor.fit(map(vars, rows))
    processor.logic_graph.attributes |= {"titel", "wasserdicht"}
    model = StyleD2TModel.from_backbone(t5, planner_dim=8)
    return StyleD2TPipeline(model=model, processor=processor, device="cpu")


@pytest.fixture
def describe(pipe, monkeypatch):
    """The result, if the model wrote this text, and the attributes that the model was given."""

    def run(product, text):
        given = set()

        def write(candidates, *_):
            for candidate in candidates:
                given.update(item.pair[0] for item in candidate.planned)
                candidate.draft = Draft(text, candidate.planned)

        monkeypatch.setattr(pipe, "_write", write)
        return pipe(product), given

    return run


def test_the_example_s_texts_state_all_their_pairs():
    splits = load_triplets([str(DATA)])
    rows = [row for split in splits.values() for row in split]
    assert len(rows) == sum(len(json.loads(line)["texts"]) for line in DATA.open(encoding="utf-8"))
    assert all(len(row.plan) == len(row.data) for row in rows)


def test_a_true_text_passes(describe):
    result, _ = describe(JUG, TRUE)
    assert (result["text"], result["warnings"]) == (TRUE, [])


@pytest.mark.parametrize(
    "wrong",
    [
        "Er wiegt 402 g.",
        "Er wiegt 420 kg.",
        "Er wiegt 420 g und fasst 2 l.",
        "Er wiegt 420 g und ist spülmaschinenfest.",
        "Er wiegt 420 g und wiegt 420 g.",
        "Er wiegt nicht 420 g.",
    ],
)
def test_a_wrong_sentence_gives_way_to_the_details(describe, wrong):
    result, _ = describe(JUG, f"Der Krug Fenna besteht aus Glas. {wrong}")
    assert result["text"] == "Der Krug Fenna besteht aus Glas.\n\nGewicht: 420 g"


@pytest.mark.parametrize(
    "facts",
    [
        {"Wasserdicht": "ja"},
        {"Wasserdicht": "nein"},
        {"Farbe": "nicht in Rot"},
        {"Farbe": "keine"},
        {"Höhe": "ca. 20 cm"},
        {"Höhe": "20 cm", "Breite": "12 cm"},  # a swap of these would go unseen
        {"Herkunft": "Łódź"},  # which this vocabulary cannot spell
        {"Maximale Belastung": "bis 5 kg"},
    ],
    ids=str,
)
def test_what_the_rules_cannot_check_is_listed_as_typed(describe, facts):
    result, given = describe(JUG | facts, TRUE)
    assert given == set(JUG)
    assert (result["paragraph"], dict(result["details"])) == (TRUE, facts)


def test_a_product_whose_name_cannot_be_written_gets_no_paragraph(describe):
    product = JUG | {"Titel": "Krug Bolesław"}
    result, given = describe(product, "Das Glas wiegt 420 g.")
    assert (given, result["paragraph"], dict(result["details"])) == (set(), "", product)


def test_an_untrained_model_loses_no_fact(pipe):
    text = pipe(JUG, max_new_tokens=12)["text"]
    assert all(value in text for value in JUG.values())
