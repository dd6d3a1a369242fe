import pytest
import torch
import yaml
from conftest import ROOT, STRUCTURES

from modeling_dhst import DHSTConfig, DHSTModel, DHSTProcessor

TEXTS = ["Fen to buy Mug", "Ridge to buy the red Kettle"]
STYLE = [["Tarn Gets Lamp", "Beck Gets the Bowl"], ["How to Get a Lamp"]]
PAPER = yaml.safe_load((ROOT / "examples/recipes/dhst-paper.yaml").read_text("utf-8"))["model"]
BOTH = pytest.mark.parametrize("settings", [{}, PAPER], ids=["default", "paper"])


@pytest.fixture
def batch(dhst_processor):
    return dhst_processor(TEXTS, STRUCTURES[:2], STYLE, ["Fen Gets Mug", "How to Get a Kettle"])


def reached(model, loss):
    model.zero_grad()
    loss.backward(retain_graph=True)
    moved = (name for name, p in model.named_parameters() if p.grad is not None and p.grad.any())
    return {name.split(".")[0] for name in moved}


@BOTH
def test_every_loss_reaches_its_parameters(make_dhst, batch, settings):
    model = make_dhst(**settings | {"mixture_dropout": 0.0}).train()
    assert all(tensor.isfinite().all() for tensor in model.state_dict().values())
    model(**batch)  # fills the codebook
    terms = model(**batch).loss_terms
    style = {"style_encoder", "style_pooling", "kappa", "model"}
    assert reached(model, terms["quantiser"]) == style
    assert reached(model, terms["category"]) == style | {"space"}
    assert reached(model, terms["predictor"]) == {"predictor"}
    assert reached(model, terms["generation"]) >= style | {"space", "mixture", "content_pooling"}


def test_both_encoders_start_from_bart(make_dhst):
    model = make_dhst()
    content = model.model.encoder.state_dict()
    assert all(
        torch.equal(t, content[name]) for name, t in model.style_encoder.state_dict().items()
    )


def test_kappa_weighs_the_style_inputs(make_dhst, dhst_processor):
    def style(texts):
        inputs = dhst_processor("x", style_inputs=[texts])
        return model.encode_style(inputs["style_ids"], inputs["style_mask"])[0]

    model = make_dhst()
    model.kappa.data = torch.tensor([1.0, 3.0]).log()
    first, second = STYLE[0]
    expected = 0.25 * style([first]) + 0.75 * style([second])
    assert torch.allclose(style([first, second]), expected, atol=1e-5)


def test_the_paper_s_memory_is_one_vector(make_dhst, dhst_processor):
    model, inputs = make_dhst(**PAPER), dhst_processor(TEXTS)
    model.space.codebook.normal_()
    content, mask = model.encode_content(**inputs), inputs["attention_mask"]
    memory = model.join(content, mask, torch.tensor([2, 0])).last_hidden_state
    expected = model.content_pooling(content, mask) + model.space.codebook[[2, 0]]
    assert torch.equal(memory, expected[:, None])


@BOTH
@pytest.mark.parametrize("beams", [1, 3])
def test_generating_is_the_same_uncached_and_alone(make_dhst, dhst_processor, settings, beams):
    def write(texts, names, **options):
        ids = model.generate(
            **dhst_processor(texts, names), num_beams=beams, max_length=8, **options
        )
        return dhst_processor.batch_decode(ids, skip_special_tokens=True)

    model, names = make_dhst(**settings), [STRUCTURES[2], None]
    together = write(TEXTS, names)
    assert together == write(TEXTS, names, use_cache=False)
    assert together == [write([t], [name])[0] for t, name in zip(TEXTS, names, strict=True)]


def test_gamma_one_takes_the_best_scored_structure(make_dhst, dhst_processor):
    model = make_dhst(style_scores=[0.1, 0.2, 0.7])
    output = model.generate(
        **dhst_processor(TEXTS), gamma=1.0, max_length=3, return_dict_in_generate=True
    )
    assert output.structure_ids.tolist() == [2, 2]


def test_new_structures_are_appended(make_dhst, batch, tmp_path):
    model = make_dhst().train()
    model(**batch)
    before = model.space.codebook.clone()
    model.set_structures({"VP NP": 2 / 3, "NP VP NP": 1 / 3})
    model.save_pretrained(tmp_path)
    loaded = DHSTModel.from_pretrained(tmp_path)
    assert loaded.config.structures == [*STRUCTURES, "VP NP"]
    assert loaded.config.style_scores == pytest.approx([0.2, 0.2, 0.2, 0.4])
    assert torch.equal(loaded.space.codebook[:3], before)


def test_bf16_keeps_the_codebook(make_dhst, dhst_processor, batch, tmp_path):
    model = make_dhst().train()
    model(**batch)
    model.to(torch.bfloat16).save_pretrained(tmp_path)
    dhst_processor.save_pretrained(tmp_path)
    loaded, processor = (cls.from_pretrained(tmp_path) for cls in (DHSTModel, DHSTProcessor))
    assert torch.equal(loaded.space.codebook, model.space.codebook)
    inputs = processor(TEXTS)
    assert torch.equal(*(m.eval().generate(**inputs, max_length=6) for m in (loaded, model)))


def test_a_structure_that_was_not_learned_falls_back_to_its_open_one(dhst_processor):
    assert dhst_processor.structure_id("np pp np vp") == STRUCTURES.index("NP PP ...")
    with pytest.raises(ValueError, match="has not learned"):
        dhst_processor.structure_id("NP PP XP")


def test_special_tokens_in_a_headline_are_text(dhst_processor):
    ids = dhst_processor("a </s> <mask> <pad> b")["input_ids"][0].tolist()
    assert not set(ids[1:-1]) & set(dhst_processor.tokenizer.all_special_ids)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"memory": "both"}, "memory is one of"),
        ({"format_version": 99}, "Upgrade"),
        ({"structures": ["NP", "NP"]}, "must all differ"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(Exception, match=message):
        DHSTConfig(**settings)
