"""What the pipeline takes, as a user of Transformers would pass it."""

import pytest
import torch
from conftest import MUG

import tonewright
from modeling_styled2t.pipeline_styled2t import _is_far


def test_a_generator_is_streamed(pipe):
    taken = []
    products = (taken.append(n) or MUG for n in range(5))
    results = pipe(products, batch_size=2, max_new_tokens=4)
    assert taken == []
    first = next(results)
    assert taken == [0, 1]
    assert [first, *results] == pipe([MUG] * 5, generate_kwargs={"max_new_tokens": 4})


def test_a_catalogue_s_products_are_taken_as_they_are(pipe, tmp_path):
    (path := tmp_path / "shop.csv").write_text("title,color\nTin Mug,green\n")
    products = tonewright.read_catalogue(path)
    assert pipe(products) == [pipe(products[0])] == [pipe(MUG)]


@pytest.mark.parametrize(("style", "far"), [([0.1, 0.0], False), ([1.0, 1.0], True)])
def test_a_reference_is_far_by_the_gaps_between_the_voices(style, far):
    assert _is_far(torch.tensor([style]), torch.tensor([[0.0, 0.0], [2.0, 0.0]])) == far
