"""Each equation against a small case worked out by hand."""

import math

import pytest
import torch
from conftest import KETTLE, MUG

from modeling_styled2t import StyleD2TConfig
from modeling_styled2t.logic_graph import LogicGraph, edge_weights
from modeling_styled2t.modeling_styled2t import combined_loss
from modeling_styled2t.planner import (
    GraphLayer,
    GraphNetwork,
    GruPlanner,
    grouped_choices,
    pair_embeddings,
    planned_token_order,
    pointer_log_probs,
)
from modeling_styled2t.style_encoder import centre_loss, masked_average

T = torch.tensor
ABC = [("a", "1"), ("b", "2"), ("c", "3")]


def sigmoid(x):
    return 1 / (1 + math.exp(-x))


def fill(module, **values):
    for name, value in values.items():
        parameter = module.get_parameter(name.replace("__", "."))
        parameter.data = T(value, dtype=torch.float32).expand_as(parameter).clone()


def test_eq2_a_pair_is_the_mean_of_its_tokens():
    tokens = T([[[9.0], [1.0], [3.0], [5.0]]])
    membership = T([[[0, 1, 1, 0], [0, 0, 0, 1], [0, 0, 0, 0]]])
    assert pair_embeddings(tokens, membership).flatten().tolist() == [2, 5, 0]


def test_eq3_edges_sum_inverse_distances_forwards_only():
    assert list(edge_weights([2, 0, 1])) == [(2, 0, 1), (2, 1, 0.5), (0, 1, 1)]
    graph = LogicGraph()
    graph.add([(ABC, [0, 1, 2]), (ABC, [0, 2]), (ABC, [1, 0])])
    assert graph.matrix(ABC) == [[0, 1, 1.5], [1, 0, 1], [0, 0, 0]]


@pytest.mark.parametrize(("back_off", "weight"), [(True, 1), (False, 0)])
def test_a_new_value_backs_off_to_its_attribute(back_off, weight):
    graph = LogicGraph()
    graph.add([(ABC, [0, 1, 2])], back_off=back_off)
    assert graph.matrix([("A", "new"), ("b", "2")]) == [[0, weight], [0, 0]]


def test_edges_of_one_product_can_be_left_out():
    graph = LogicGraph()
    graph.add([(ABC, [0, 1]), (ABC, [0, 1]), (ABC, [1, 2]), (ABC[1:], [0, 1])], min_products=2)
    assert graph.matrix(ABC) == [[0, 0, 0], [0, 0, 2], [0, 0, 0]]


def test_eq4_neighbours_are_normalised_within_the_product():
    layer = GraphLayer(1, 1)
    fill(layer, neighbours__weight=2, own__weight=3, out__weight=0.1, out__bias=-0.2)
    nodes, edges = T([[[1.0], [2.0], [4.0]]]), T([[[0.0, 1, 3], [5, 0, 0], [0, 0, 0]]])
    inner = [2 * (2 / 4 + 4 * 3 / 4) + 3 * 1, 2 * 1 + 3 * 2, 3 * 4]
    expected = [math.tanh(0.1 * value - 0.2) for value in inner]
    assert layer(nodes, edges).flatten().tolist() == pytest.approx(expected)


def test_unweighted_edges_count_once():
    network = GraphNetwork(StyleD2TConfig(d_model=2, planner_dim=2, graph="unweighted"))
    nodes, edges = torch.randn(1, 3, 2), T([[[0.0, 1, 3], [5, 0, 0], [0, 0, 0]]])
    ones = T([[[0.0, 1, 1], [1, 0, 0], [0, 0, 0]]])
    assert torch.equal(network(nodes, edges), network.layers[0](nodes, ones))


def test_eq6_used_pairs_are_masked():
    keys = T([[[1.0], [50.0], [2.0]]])
    probs = pointer_log_probs(T([[math.log(3)]]), keys, T([[True, False, True]])).exp()
    assert probs[0].tolist() == pytest.approx([3 / 12, 0, 9 / 12])


def test_eq5_and_eq7_with_a_one_unit_gru():
    planner = GruPlanner(StyleD2TConfig(d_model=2, planner_dim=1, planner_sees_style=False))
    fill(planner, gru__weight_ih=0.5, gru__weight_hh=-1, gru__bias_ih=0, gru__bias_hh=0)
    fill(planner, start__weight=0.3, pointer__weight=2)

    def gru(x, h):
        gate = sigmoid(0.5 * x - h)
        return (1 - gate) * math.tanh(0.5 * x - gate * h) + gate * h

    a = [1.0, -2.0, 4.0]
    h1 = gru(0.3, sum(a) / 3)
    h2 = gru(a[2], h1)
    first = math.exp(2 * h1 * a[2]) / sum(math.exp(2 * h1 * x) for x in a)
    second = math.exp(2 * h2 * a[1]) / sum(math.exp(2 * h2 * x) for x in a[:2])
    plan, nll = planner.point(T(a).view(1, 3, 1), T([[0, 1, 2]]), None, T([[2, 1, 0]]))
    assert plan.tolist() == [[2, 1, 0]]
    assert nll[0].tolist() == pytest.approx([-math.log(first), -math.log(second), 0], abs=1e-6)


def test_values_of_one_attribute_stay_together_and_in_order():
    attributes = T([[0, 1, 2, 1]] * 2)
    free = T([[True, True, True, True], [True, False, True, True]])
    assert grouped_choices(free, attributes, T([-100, 1])).int().tolist() == [
        [1, 1, 1, 0],
        [0, 0, 0, 1],
    ]


def test_eq8_tokens_follow_the_plan():
    order = planned_token_order(T([[-1, 0, 0, 1, 2, 2, -1]]), T([[2, 0, 1, -100]]))
    assert order.tolist() == [[0, 4, 5, 1, 2, 3, 6]]


def test_eq8_the_encoder_reads_the_planned_order(model, processor):
    pairs = [["title", "Tin Mug"], ["color", "red"], ["capacity", "2 L"]]
    planned = model.encode(**processor(data=[pairs], plan=[[2, 0, 1]])).last_hidden_state
    typed = processor(data=[[pairs[2], pairs[0], pairs[1]]]).input_ids
    assert torch.allclose(planned[:, :-1], model.model.encoder(typed)[0], atol=1e-6)


def test_eq11_averages_masked_features_over_real_tokens():
    hidden, mask = T([[[2.0, 4], [6, 8], [99, 99]]]), T([[[0.5, 1], [0.5, 0], [1, 1]]])
    assert masked_average(hidden, mask, T([[1, 1, 0]])).tolist() == [[2, 2]]


def test_eq9_to_eq11_from_a_reference(model, processor):
    fill(model.style, mask__weight=0, mask__bias=math.log(3))  # every feature's mask is 3/4
    inputs = processor(data=[MUG], reference="Wow, red!")
    hidden = model.model.encoder(inputs.reference_ids[0])[0]  # the style encoder starts as its copy
    assert torch.allclose(model.encode(**inputs).style, 0.75 * hidden.mean(1), atol=1e-6)


def test_eq12_and_eq13(model):
    fill(model.style, hidden__weight=1 / 32, hidden__bias=0.5, classifier__bias=[0.0, 1.0])
    fill(model.style, classifier__weight=[[1 / 8], [0.0]])
    logits = [4 * math.tanh(0.25 + 0.5), 1]
    expected = -math.log(math.exp(logits[1]) / sum(map(math.exp, logits)))
    loss, _ = model.style.constraints(torch.full((1, 32), 0.25), T([1]))
    assert loss.item() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("distance", "expected"),
    [
        ("sum", 1 + (math.exp(-2) + math.exp(-4)) / 3),
        ("mean", 0.5 + (math.exp(-1) + math.exp(-2)) / 3),
    ],
)
def test_eq14_with_three_styles(distance, expected):
    centres = T([[0.0, 1], [0, 0], [1, 2]])
    assert centre_loss(T([[1.0, 0]]), T([1]), centres, distance).item() == pytest.approx(expected)


def test_centres_come_from_the_batch_and_are_stored(model):
    style = T([1.0, 3.0, 10.0])[:, None].expand(3, 32)
    _, loss = model.style.train().constraints(style, T([0, 0, 1]))
    assert loss.item() == pytest.approx(32 * 2 / 3)  # 32 dimensions; the other style is too far
    model.style.constraints(torch.full((1, 32), 4.0), T([0]))
    assert model.style.centres[:, 0].tolist() == [3, 10]


def test_eq15_the_style_is_one_more_memory_position(model, processor):
    inputs = processor(data=[MUG, KETTLE], style="loud")
    memory = model.encode(**inputs)
    assert torch.equal(memory.last_hidden_state[:, -1], model.style.centres[[1, 1]])
    assert torch.equal(memory.memory_mask.sum(1), inputs.attention_mask.sum(1) + 1)


@pytest.mark.parametrize("unit", ["token", "text"])
def test_eq16_and_eq18_split_the_likelihood(make_model, processor, unit):
    inputs = processor(data=[MUG, KETTLE], target=["The Tin Mug is green.", "Wow!"])
    output = make_model(loss_unit=unit)(**inputs, is_pseudo=T([False, True]))
    log_probs = output.logits.log_softmax(-1).tolist()
    real, pseudo = (
        [-log_probs[row][step][token] for step, token in enumerate(labels) if token >= 0]
        for row, labels in enumerate(inputs.labels.tolist())
    )
    units = len(real) if unit == "token" else 1
    assert output.loss_terms["generation"].item() == pytest.approx(sum(real) / units, rel=1e-5)
    assert output.loss_terms["pseudo"].item() == pytest.approx(sum(pseudo) / units, rel=1e-5)


def test_eq19():
    terms = {"generation": 1, "plan": 10, "classifier": 100, "centre": 1000, "pseudo": 10000}
    config = StyleD2TConfig(plan_weight=2, classifier_weight=3, centre_weight=4, pseudo_weight=5)
    assert combined_loss(terms, config) == 54321
