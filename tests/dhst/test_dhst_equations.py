"""Each equation of D-HST against a small case worked out by hand."""

import math

import pytest
import torch

from datasets_scripts.headlines.engagement import style_bias, style_score
from modeling_dhst import DHSTConfig
from modeling_dhst.bertscore import greedy_f1
from modeling_dhst.measures import trade_off
from modeling_dhst.modeling_dhst import combined_loss
from modeling_dhst.pooling import MultiHeadPooling
from modeling_dhst.ranking_choice import sample_categories
from modeling_dhst.style_space import (
    StyleSpace,
    biased_distribution,
    category_loss,
    predictor_loss,
    quantiser_loss,
    straight_through,
)

T, approx = torch.tensor, pytest.approx


def test_eq_1_to_3_each_head_weighs_the_real_tokens():
    pooling = MultiHeadPooling(2, heads=2)
    pooling.keys.weight.data = T([[math.log(3), 0], [0, 0]])  # weights 3:1, and 1:1
    pooling.values.weight.data = T([[4.0, 8], [2, 6]])
    hidden = T([[[1.0, 0], [0, 1], [9, 9]]])
    assert pooling(hidden, T([[1, 1, 0]]))[0].tolist() == approx([0.75 * 4 + 0.25 * 8, 4])


def test_eq_4_samples_one_hot_by_q_and_passes_a_gradient():
    torch.manual_seed(0)
    logits = T([[0.2, 0.8]]).log().repeat(4000, 1).requires_grad_()
    choice = straight_through(logits, temperature=1.0)
    assert set(choice.flatten().tolist()) == {0, 1}
    assert choice[:, 1].mean().item() == approx(0.8, abs=0.02)
    choice[:, 1].sum().backward()
    assert (logits.grad[:, 1] >= 0).all()
    assert logits.grad[:, 0].sum() < 0
    assert straight_through(logits[:1], 1.0, chosen=T([0])).tolist() == [[1, 0]]


def test_eq_5_moves_the_style_and_not_the_code():
    style, code = T([[3.0, 4]], requires_grad=True), T([[0.0, 0]], requires_grad=True)
    loss = quantiser_loss(style, code)
    loss.backward()
    assert (loss.item(), code.grad) == (5, None)


def test_the_codebook_is_a_moving_average():
    space = StyleSpace(DHSTConfig(d_model=8, structures=["A", "B"], codebook_decay=0.5))
    space.update(T([[2.0], [4]]).expand(2, 8), T([[1.0, 0], [1, 0]]))
    assert space.codebook[:, 0].tolist() == [3, 0]
    space.update(T([[9.0], [7]]).expand(2, 8), T([[1.0, 0], [0, 1]]))
    assert space.codebook[:, 0].tolist() == [(0.5 * 6 + 9) / (0.5 * 2 + 1), 7]


def test_eq_6():
    logits = T([[0.25, 0.75]]).log()
    assert category_loss(logits, T([0]), "distance").item() == approx(math.hypot(0.75, 0.75))
    assert category_loss(logits, T([0]), "cross_entropy").item() == approx(math.log(4))


@pytest.mark.parametrize("unit", ["token", "text"])
def test_eq_7(make_dhst, dhst_processor, unit):
    batch = dhst_processor(["Fen Mug", "Tarn"], "NP VP NP", target=["Get the Mug", "Lamp"])
    output = make_dhst(loss_unit=unit)(**batch)
    logs, labels = output.logits.log_softmax(-1), batch["labels"]
    picked = [logs[row, at, labels[row, at]].item() for row, at in (labels >= 0).nonzero()]
    assert output.loss.item() == approx(-sum(picked) / (len(picked) if unit == "token" else 2))


def test_eq_8():
    terms = {"generation": T(1.0), "quantiser": T(10.0), "category": T(100.0)}
    assert (
        combined_loss(terms, DHSTConfig(quantiser_weight=0.5, category_weight=0.25)) == 1 + 5 + 25
    )


def test_eq_9_in_both_directions():
    logits, teacher = T([[0.5, 0.5]]).log(), T([[0.9, 0.1]])
    forward = 0.9 * math.log(0.9 / 0.5) + 0.1 * math.log(0.1 / 0.5)
    reverse = 0.5 * math.log(0.5 / 0.9) + 0.5 * math.log(0.5 / 0.1)
    assert predictor_loss(logits, teacher, "forward").item() == approx(forward)
    assert predictor_loss(logits, teacher, "reverse").item() == approx(reverse)


def test_eq_10():
    assert style_score([1, 5]) == approx(3**2 / 4**0.05)
    assert style_score([1, 5]) < style_score([3, 3]) < math.inf
    assert style_bias({"a": 1, "b": 3, "c": None}) == approx({"a": 1 / 6, "b": 0.5, "c": 1 / 3})
    assert (
        style_bias({"a": None, "b": None}) == style_bias({"a": 0, "b": 0}) == {"a": 0.5, "b": 0.5}
    )


def test_gamma_mixes_in_the_style_bias():
    logits = T([[0.9, 0.1]]).log()
    assert biased_distribution(logits, [0.2, 0.8], 0.3)[0].tolist() == approx([0.69, 0.31])
    with pytest.raises(ValueError, match="gamma"):
        biased_distribution(logits, [0.2, 0.8], 1.5)


def test_categories_are_sampled_by_their_odds_without_replacement():
    draws = [sample_categories(T([0.7, 0.3, 0.0]), 3, 1.0, seed) for seed in range(1000)]
    assert all(sorted(draw) == [0, 1] for draw in draws)
    assert sum(draw[0] == 0 for draw in draws) / 1000 == approx(0.7, abs=0.04)


def test_bertscore_matches_greedily():
    marker, x, y = [0.0, 0, 1], [1.0, 0, 0], [0.0, 1, 0]
    assert greedy_f1(T([marker, x, marker]), T([marker, x, y, marker])) == approx(2 / 3)


TABLE_2 = [(0.773, 0.377, 0.253), (0.962, 0.394, 0.280), (0.874, 0.488, 0.313)]
TABLE_2 += [(0.665, 0.846, 0.372), (0.811, 0.666, 0.366), (0.896, 0.663, 0.381)]
TABLE_2 += [(0.829, 0.625, 0.356), (0.641, 0.944, 0.382)]


@pytest.mark.parametrize(("cp", "rate", "tabulated"), TABLE_2)
def test_eq_12_is_twice_the_paper_s_table(cp, rate, tabulated):
    assert trade_off(rate, cp) == approx(2 * rate * cp / (rate + cp))
    assert trade_off(rate, cp) / 2 == approx(tabulated, abs=6e-4)
