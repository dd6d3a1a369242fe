import pytest
import torch
from conftest import KETTLE, MUG
from transformers import BartForConditionalGeneration, BertTokenizer, TextIteratorStreamer

from modeling_styled2t import StyleD2TConfig, StyleD2TModel, StyleD2TProcessor
from modeling_styled2t.configuration_styled2t import ABLATIONS

SHORT = {"max_length": 12}


@pytest.fixture
def batch(processor):
    inputs = processor(
        data=[KETTLE, MUG, KETTLE, MUG],
        reference=["The Fen Bowl is red.", "Wow, pink!", "The Lamp.", "Get it!"],
        style=["plain", "loud", "plain", "loud"],
        plan=[[3, 0, 1, 2], [1, 0], [0, 3, 1, 2], [0, 1]],
        target=["A 1.7 L Ridge Kettle in red or blue.", "Wow, green!", "The Kettle.", "Get it!"],
    )
    return {**inputs, "is_pseudo": torch.tensor([False, False, False, True])}


def reached(model, loss):
    model.zero_grad()
    loss.backward()
    return {name for name, p in model.named_parameters() if p.grad is not None and p.grad.any()}


@pytest.mark.parametrize("source", ["masked", "learnable"])
def test_style_strength_spreads_the_voices_outside_training(make_model, processor, source):
    model = make_model(style_source=source, style_strength=2.0)
    model.style.centres.data[:] = torch.tensor([[1.0], [3.0]])
    inputs = processor(data=[MUG, MUG], style=["plain", "loud"])
    assert model.eval().encode(**inputs).style[:, 0].tolist() == [0, 4]
    assert model.train().encode(**inputs).style[:, 0].tolist() == [1, 3]


def test_warm_start_keeps_bart_and_initialises_the_rest(bart, model):
    original = BartForConditionalGeneration.from_pretrained(bart).state_dict()
    state = model.state_dict()
    assert all(torch.equal(state[name], tensor) for name, tensor in original.items())
    assert all(tensor.isfinite().all() and tensor.abs().max() < 10 for tensor in state.values())
    assert model.planner.gru.weight_hh.std() > 0.05
    assert model.style.centres.std() > 0.05
    assert model.lm_head.weight is model.model.shared.weight
    assert model.style.encoder.layers[0].fc1.weight is not model.model.encoder.layers[0].fc1.weight


@pytest.mark.parametrize(
    ("term", "reaches", "spares"),
    [
        ("generation", ("model.", "style.encoder", "style.mask", "style_to"), ("planner.",)),
        ("pseudo", ("model.", "style.encoder", "style.mask", "style_to"), ("planner.",)),
        ("plan", ("planner.", "model.shared"), ("style.", "model.decoder")),
        ("classifier", ("style.",), ("planner.", "model.decoder")),
        ("centre", ("style.encoder", "style.mask"), ("planner.", "style.classifier")),
    ],
)
def test_each_loss_term_reaches_its_parameters(model, batch, term, reaches, spares):
    names = reached(model, model.train()(**batch).loss_terms[term])
    wanted = {name for name, _ in model.named_parameters() if name.startswith(reaches)}
    # Softmax ignores a shift of all keys, so their biases have no gradient.
    assert {name for name in wanted - names if "k_proj.bias" not in name} == set()
    assert not [name for name in names if name.startswith(spares)]


def test_pseudo_rows_leave_the_other_terms_alone(model, batch):
    real = {name: tensor[:3] for name, tensor in batch.items()}
    with_pseudo, without = model(**batch).loss_terms, model(**real).loss_terms
    for name in ("generation", "plan", "classifier", "centre"):
        assert with_pseudo[name].item() == pytest.approx(without[name].item(), rel=1e-4)
    assert without["pseudo"] == 0


@pytest.mark.parametrize("ablation", ABLATIONS)
def test_each_ablation_changes_the_loss_and_survives_saving(make_model, batch, ablation, tmp_path):
    model = make_model(**ABLATIONS[ablation])
    assert model(**batch).loss != make_model()(**batch).loss
    assert reached(model, model.train()(**batch).loss)
    model.save_pretrained(tmp_path)
    assert StyleD2TModel.from_pretrained(tmp_path)(**batch).loss == model.eval()(**batch).loss
    del batch["is_pseudo"], batch["plan"]
    assert len(model.generate(**batch, **SHORT)) == 4


def test_there_are_nine_ablations_and_they_do_what_they_say(make_model, batch, processor):
    assert len(ABLATIONS) == 9
    for name, moves in [("w-Fixed", False), ("w-Learnable", True)]:
        model = make_model(**ABLATIONS[name]).train()
        assert ("style.vectors.weight" in reached(model, model(**batch).loss)) == moves
    for name in ("w/o-Planner", "w/o-GRU"):
        output = make_model(**ABLATIONS[name]).train()(**batch)
        assert output.plan[0].tolist() == [0, 1, 2, 3]
        assert output.loss_terms["plan"] == 0
    no_edges = {**batch, "edges": batch["edges"] * 0}
    for name, uses_graph in [("w/o-Graph", False), ("w/o-GRU", True), ("w/o-Weight", True)]:
        model = make_model(**ABLATIONS[name])
        assert (model(**batch).loss != model(**no_edges).loss) == uses_graph
    with pytest.raises(ValueError, match="pass a style's name"):
        make_model(style_source="fixed").generate(**processor(data=[MUG], reference="Wow!"))


def test_the_paper_trains_on_the_predicted_plan(make_model, batch):
    model = make_model(train_plan="predicted", planner_dropout=0.0, dropout=0.0)
    predicted = model(**{**batch, "plan": None}).plan
    assert not torch.equal(predicted, batch["plan"])
    assert torch.equal(model.train()(**batch).plan, predicted)
    assert torch.equal(make_model().train()(**batch).plan, batch["plan"])


@pytest.mark.parametrize("beams", [1, 3])
def test_cached_generation_equals_uncached(model, processor, beams):
    inputs = {**processor(data=[KETTLE, MUG], reference="Wow!"), "num_beams": beams, **SHORT}
    options = {"return_dict_in_generate": True, "output_logits": True}
    cached, plain = (model.generate(**inputs, **options, use_cache=use) for use in (True, False))
    assert torch.equal(cached.sequences, plain.sequences)
    assert torch.allclose(torch.stack(cached.logits), torch.stack(plain.logits), atol=1e-4)


def test_a_batch_with_beams_equals_single_calls(model, processor):
    def texts(data, styles):
        ids = model.generate(**processor(data=data, style=styles), num_beams=3, **SHORT)
        return processor.batch_decode(ids, skip_special_tokens=True)

    data, styles = [KETTLE, KETTLE, MUG, MUG], ["plain", "loud"] * 2
    assert texts(data, styles) == [texts([d], [s])[0] for d, s in zip(data, styles, strict=True)]


def test_sampling_returns_a_plan_for_each_sequence(model, processor):
    inputs = processor(data=[KETTLE, MUG], plan=[[3], [1, 0]])
    options = {"do_sample": True, "num_return_sequences": 2, "return_dict_in_generate": True}
    output = model.generate(**inputs, **options, **SHORT)
    assert not torch.equal(output.sequences[0], output.sequences[1])
    assert output.plan[0, 0] == 3
    assert sorted(output.plan[1].tolist()) == [0, 1, 2, 3]
    assert output.plan[2:].tolist() == [[1, 0, -100, -100]] * 2


def test_a_trainer_s_gold_plan_does_not_steer_generation(model, processor):
    def plan(**gold):
        inputs = processor(data=[KETTLE], **gold)
        return model.generate(**inputs, return_dict_in_generate=True, **SHORT).plan[0].tolist()

    own = plan()
    assert plan(plan=[own[::-1]], target="A kettle.") == own


def test_streaming(model, processor):
    streamer = TextIteratorStreamer(processor.tokenizer, skip_special_tokens=True)
    ids = model.generate(**processor(data=[MUG]), streamer=streamer, **SHORT)
    assert "".join(streamer).strip() == processor.decode(ids[0], skip_special_tokens=True)


def test_beam_search_leaves_a_given_memory_alone(model, processor):
    inputs = processor(data=[MUG])
    memory = model.encode(**inputs)
    first = model.generate(**inputs, encoder_outputs=memory, num_beams=3, **SHORT)
    assert len(memory.last_hidden_state) == 1
    assert torch.equal(first, model.generate(**inputs, num_beams=3, **SHORT))


def test_several_references_are_averaged_and_none_gives_the_centre(model, processor):
    inputs = processor(data=[MUG] * 4, reference=["Wow!", "The Mug.", ["Wow!", "The Mug."], None])
    style = model.encode(**inputs).style
    assert torch.allclose(style[2], style[:2].mean(0), atol=1e-6)
    assert torch.equal(style[3], model.style.centres[0])


def test_added_styles_leave_the_old_ones_unchanged(model, tmp_path):
    centres, weight = model.style.centres.clone(), model.style.classifier.weight.clone()
    model.add_styles(["loud", "ours"])
    model.save_pretrained(tmp_path)
    grown = StyleD2TModel.from_pretrained(tmp_path)
    assert grown.config.styles == ["plain", "loud", "ours"]
    assert torch.equal(grown.style.centres[:2], centres)
    assert torch.equal(grown.style.classifier.weight[:2], weight)


def test_bad_settings_are_refused(make_model):
    with pytest.raises(ValueError, match="no setting named planer"):
        make_model(planer="none")
    with pytest.raises(ValueError, match="graph is one of"):
        StyleD2TConfig(graph="dense")
    with pytest.raises(ValueError, match="Upgrade Tonewright"):
        StyleD2TConfig(format_version=99)


def test_special_tokens_in_a_value_are_plain_text(processor):
    ids = processor(data=[{"title": "a </s> b <mask> <pad>"}]).input_ids[0]
    assert [i for i in ids.tolist() if i in processor.tokenizer.all_special_ids] == [0, 2]
    assert processor.decode(ids, skip_special_tokens=True) == "title: a </s> b <mask> <pad>"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"data": [MUG], "style": "shy"}, "Choose from: plain, loud"),
        ({"data": [MUG], "plan": [[0, 0]]}, "each once"),
        ({"data": [MUG], "plan": [[2]]}, "from 0 to 1"),
        ({"data": [MUG] * 3, "reference": ["a", "b"]}, "3 products but 2"),
        ({"data": [{"title": ""}]}, "no attribute"),
        ({"data": [{"title": "x " * 200}]}, "the model reads 128"),
    ],
)
def test_the_processor_refuses_bad_input(processor, arguments, message):
    with pytest.raises(ValueError, match=message):
        processor(**arguments)


def test_chinese_is_decoded_with_no_stray_spaces():
    pieces = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *"中文纯棉，v领",
        "t",
        "##ee",
        "1",
        ".",
        "5",
    ]
    tokenizer = BertTokenizer(vocab={piece: id_ for id_, piece in enumerate(pieces)})
    processor, text = StyleD2TProcessor(tokenizer), "纯棉，v领tee，1.5"
    assert processor.decode(processor.text_ids(text), skip_special_tokens=True) == text
