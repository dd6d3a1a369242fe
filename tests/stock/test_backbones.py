"""Both models on encoder-decoders other than BART."""

import json
from dataclasses import replace

import pytest
import torch
from backbones import SETTINGS, write_backbone
from conftest import KETTLE, MUG, ROOT, STRUCTURES, STYLES, headline_rows, shop_rows, write_jsonl
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, BertConfig

import tonewright
from modeling_dhst import DHSTModel, DHSTProcessor
from modeling_styled2t import StyleD2TModel, StyleD2TProcessor
from modeling_styled2t.processing_backbone import token_texts
from tonewright.training import dhst, styled2t
from tonewright.training.recipe import DHSTRecipe, StyleD2TRecipe
from tonewright_io.errors import InputError


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return {kind: write_backbone(kind, tmp_path_factory.mktemp(kind)) for kind in SETTINGS}


@pytest.fixture(params=SETTINGS)
def backbone(request, folders):
    return folders[request.param]


def copy_model(backbone):
    processor = StyleD2TProcessor(AutoTokenizer.from_pretrained(backbone), STYLES)
    inputs = processor([KETTLE, MUG], reference=["The Fen Mug is red.", None])
    return StyleD2TModel.from_backbone(backbone, styles=STYLES, planner_dim=8), inputs


def headline_model(backbone):
    processor = DHSTProcessor(AutoTokenizer.from_pretrained(backbone), STRUCTURES)
    inputs = processor(["Fen to buy Mug", "Tarn is red"], structure="NP VP NP")
    return DHSTModel.from_backbone(backbone, structures=STRUCTURES, hidden_dim=8), inputs


def test_both_packages_hold_the_same_shared_files():
    ours, theirs = (
        {path.name: path.read_bytes() for path in (ROOT / package).glob("*_backbone.py")}
        for package in ("modeling_styled2t", "modeling_dhst")
    )
    assert len(ours) == 3
    assert ours == theirs


@pytest.mark.parametrize("start", [StyleD2TModel.from_backbone, StyleD2TModel.from_pretrained])
def test_a_new_model_computes_what_its_backbone_does(backbone, start):
    model = start(backbone, planner="none", style_in_decoder=False)
    inputs = StyleD2TProcessor(AutoTokenizer.from_pretrained(backbone))([MUG], target="Tin Mug")
    memory = model.encode(**{n: v for n, v in inputs.items() if n not in ("labels", "target_ids")})
    memory.memory_mask[:, -1] = 0  # hide the style
    ours = model(encoder_outputs=memory, decoder_input_ids=inputs.labels).logits
    plain = AutoModelForSeq2SeqLM.from_pretrained(backbone)
    theirs = plain(input_ids=inputs.input_ids, decoder_input_ids=inputs.labels).logits
    torch.testing.assert_close(ours, theirs, rtol=1e-4, atol=1e-4)
    assert model.embed(inputs.input_ids).std() < 0.5
    copied, original = model.style.encoder.state_dict(), plain.get_encoder().state_dict()
    assert all(torch.equal(weight, original[name]) for name, weight in copied.items())


@pytest.mark.parametrize("make", [copy_model, headline_model])
def test_it_generates_alike_without_the_cache_and_after_saving(backbone, make, tmp_path):
    model, inputs = make(backbone)
    settings = {"max_length": 8, "num_beams": 2, "return_dict_in_generate": True}
    settings |= {"output_scores": True}
    wanted = model.generate(**inputs, **settings, use_cache=False).sequences_scores
    model.save_pretrained(tmp_path)
    again, report = type(model).from_pretrained(tmp_path, output_loading_info=True)
    assert not any(report.values())
    torch.testing.assert_close(again.generate(**inputs, **settings).sequences_scores, wanted)
    assert backbone not in (tmp_path / "config.json").read_text()


def test_a_text_opens_with_the_language_or_a_spare_token(folders, tmp_path):
    def marks(processor):
        ids = processor.text_ids("The Mug")
        return processor.tokenizer.convert_ids_to_tokens([ids[0], ids[-1]])

    german = StyleD2TProcessor(AutoTokenizer.from_pretrained(folders["mbart"], src_lang="de_DE"))
    german.save_pretrained(tmp_path)
    assert marks(german) == marks(StyleD2TProcessor.from_pretrained(tmp_path)) == ["de_DE", "</s>"]
    t5 = StyleD2TProcessor(AutoTokenizer.from_pretrained(folders["t5"]))
    assert marks(t5) == ["<extra_id_0>", "</s>"]
    assert (t5.can_spell("Größe 4"), t5.can_spell("Łódź")) == (True, False)
    assert {" Mug", "g"} <= set(token_texts(t5.tokenizer))


def test_a_t5_adapter_trains_and_the_fast_engine_says_why_it_falls_back(folders, tmp_path, caplog):
    both = {"start": folders["t5"], "steps": 2, "lora_rank": 2, "save_adapter": True}
    both |= {"evaluations": 1, "max_validation": 2}
    shop = write_jsonl(tmp_path / "shop.jsonl", shop_rows())
    pairs = write_jsonl(tmp_path / "pairs.jsonl", headline_rows())
    recipe = StyleD2TRecipe([str(shop)], str(tmp_path / "copy"), model={"dropout_rate": 0}, **both)
    styled2t.train(recipe)
    dhst.train(DHSTRecipe([str(pairs)], str(tmp_path / "headlines"), **both))
    assert "green" in tonewright.load(tmp_path / "copy", "fast")(MUG)["text"]
    assert "Fen" in tonewright.load(tmp_path / "headlines", "fast")("Fen to buy Mug")["text"]
    assert caplog.text.count("the fast one runs only BART, and this backbone is t5") == 2
    stored = json.loads((tmp_path / "copy" / "config.json").read_text())
    assert (stored["backbone"]["dropout_rate"], stored["output_scale"]) == (0, 32**-0.5)
    rows = ({**row, "description": f"{row['title']} 很好 很好"} for row in shop_rows())
    write_jsonl(shop, rows)
    with pytest.raises(InputError, match=r"vocabulary lacks \d+% .*mt5"):
        styled2t.train(replace(recipe, output_dir=str(tmp_path / "chinese")))


def test_what_cannot_be_a_backbone_is_named(folders, tmp_path):
    BertConfig().save_pretrained(tmp_path)
    with pytest.raises(ValueError, match="A bert model is no encoder-decoder"):
        DHSTModel.from_backbone(tmp_path)
    with pytest.raises(ValueError, match="t5 backbone has no setting named dropout"):
        StyleD2TModel.from_backbone(folders["t5"], dropout=0.1)
