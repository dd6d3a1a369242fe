"""BART's layers as int8 ONNX graphs.

The N tokens of a forward pass are packed into [N, D], so that no linear layer sees padding. Only
attention uses the padded [B, Q] layout: `spread` maps each padded position to its packed token, and
`packed` maps each token to its padded position. H is the number of heads, and d their width.
"""

from typing import Any

import torch

from .runtime import Graph


class _Bart(Graph):
    """The steps that the encoder's and the decoder's layers share."""

    def __init__(self, side: Any, levels: int) -> None:
        super().__init__(levels)
        attention = side.layers[0].self_attn
        self._heads, self._width = attention.num_heads, attention.embed_dim
        self._scale = float(attention.scaling)
        self._spread, self._packed = self.input("spread", 2, True), self.input("packed", 1, True)
        places = side.embed_positions.weight[side.embed_positions.offset :]
        placed = self.op("Gather", places, self.input("places", 1, True))
        self.first = self.normed(self.input("embedded", 2), placed, side.layernorm_embedding)

    def normed(self, one: str, other: str, norm: Any) -> str:
        total = self.op("Add", one, other)
        return self.op("LayerNormalization", total, norm.weight, norm.bias, epsilon=norm.eps)

    def linear(self, rows: str, *layers: Any) -> list[str]:
        rounded = self.rounded(rows)
        return [self.op("Add", self.product(rounded, one.weight), one.bias) for one in layers]

    def by_head(self, rows: str) -> str:
        """[B, H, Q, d] from [N, D]."""
        spread = self.op("Gather", rows, self._spread)
        split = self.op("Reshape", spread, [0, 0, self._heads, -1])
        return self.op("Transpose", split, perm=[0, 2, 1, 3])

    def scores(self, queries: str, keys: str) -> str:
        return self.op("FusedMatMul", queries, keys, transB=1, alpha=self._scale)

    def shares(self, scores: str, mask: str) -> str:
        return self.op("Softmax", self.op("Add", scores, mask), axis=-1)

    def attended(self, hidden: str, heads: str, attention: Any, norm: Any) -> str:
        joined = self.op("Transpose", heads, perm=[0, 2, 1, 3])
        rows = self.op("Gather", self.op("Reshape", joined, [-1, self._width]), self._packed)
        return self.normed(hidden, self.linear(rows, attention.out_proj)[0], norm)

    def fed_forward(self, hidden: str, layer: Any) -> str:
        wide = self.product(self.rounded(hidden), layer.fc1.weight)
        (narrow,) = self.linear(self.op("BiasGelu", wide, layer.fc1.bias), layer.fc2)
        return self.normed(hidden, narrow, layer.final_layer_norm)


def encoder_graph(encoder: Any, levels: int) -> bytes:
    """The encoder. It outputs [N, D] hidden states, and adds `mask` to the [B, H, Q, Q] scores."""
    g = _Bart(encoder, levels)
    hidden, mask = g.first, g.input("mask", 4)
    for layer in encoder.layers:
        own = layer.self_attn
        queries, keys, values = map(g.by_head, g.linear(hidden, own.q_proj, own.k_proj, own.v_proj))
        heads = g.op("MatMul", g.shares(g.scores(queries, keys), mask), values)
        hidden = g.fed_forward(g.attended(hidden, heads, own, layer.self_attn_layer_norm), layer)
    return g.serialised(hidden)


def linear_graph(weight: torch.Tensor, bias: torch.Tensor, levels: int) -> bytes:
    g = Graph(levels)
    return g.serialised(g.op("Add", g.product(g.rounded(g.input("rows", 2)), weight), bias))


def memory_graph(decoder: Any, levels: int) -> bytes:
    """Project the encoder states to each layer's cross-attention keys and values, concatenated."""
    parts = [
        p for one in decoder.layers for p in (one.encoder_attn.k_proj, one.encoder_attn.v_proj)
    ]
    weight, bias = torch.cat([p.weight for p in parts]), torch.cat([p.bias for p in parts])
    return linear_graph(weight, bias, levels)


def decoder_graph(decoder: Any, levels: int) -> bytes:
    """The decoder. It outputs [N, D] hidden states, and the new keys and values to be cached.

    `past{n}` (self-attention) and `memory{n}` (cross-attention) are [B, H, L, d] caches: layer n //
    2's keys for even n, and its values for odd n. They are only read, so no step copies them.
    `mask` covers the L = `past_length` cached positions and then the new tokens.
    """
    g, kept = _Bart(decoder, levels), []
    hidden, mask, memory_mask = g.first, g.input("mask", 4), g.input("memory_mask", 4)
    past_length, last = g.input("past_length", 1, True), [2**31]
    for at, layer in enumerate(decoder.layers):
        past_keys, past_values, memory_keys, memory_values = (
            g.input(f"{kind}{2 * at + n}", 4) for kind in ("past", "memory") for n in (0, 1)
        )
        own, cross = layer.self_attn, layer.encoder_attn
        fresh = g.linear(hidden, own.q_proj, own.k_proj, own.v_proj)
        kept += fresh[1:]
        queries, keys, values = map(g.by_head, fresh)
        scores = g.op("Concat", g.scores(queries, past_keys), g.scores(queries, keys), axis=-1)
        shares = g.shares(scores, mask)
        of_past = g.op("MatMul", g.op("Slice", shares, [0], past_length, [3]), past_values)
        of_new = g.op("MatMul", g.op("Slice", shares, past_length, last, [3]), values)
        hidden = g.attended(hidden, g.op("Add", of_past, of_new), own, layer.self_attn_layer_norm)
        queries = g.by_head(g.linear(hidden, cross.q_proj)[0])
        heads = g.op("MatMul", g.shares(g.scores(queries, memory_keys), memory_mask), memory_values)
        hidden = g.attended(hidden, heads, cross, layer.encoder_attn_layer_norm)
        hidden = g.fed_forward(hidden, layer)
    return g.serialised(hidden, g.op("Concat", *kept, axis=1))
