"""The logic graph: which pair tends to follow which in the training texts."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path

import networkx as nx

from .text_pairs import Pair, attribute_name, benefit_subject


def edge_weights(plan: Sequence[int]) -> Iterator[tuple[int, int, float]]:
    """Eq. 3 for one text: an edge from each pair to every later one, of weight 1 / distance."""
    for (rank, earlier), (later_rank, later) in combinations(enumerate(plan), 2):
        yield earlier, later, 1 / (later_rank - rank)


def _nodes(pair: Pair) -> tuple[str, str]:
    """The node of the whole pair, and the node of its attribute."""
    name = "benefit" if benefit_subject(pair[0]) else attribute_name(pair[0])
    return f"{name}\t{pair[1].lower()}", name


class LogicGraph:
    """A directed graph over whole pairs and, for backing off, over their attributes."""

    def __init__(self, graph: nx.DiGraph | None = None) -> None:
        self.graph = nx.DiGraph() if graph is None else graph
        self._note_attributes()

    def _note_attributes(self) -> None:
        """`attributes` are those that the training texts stated for enough products."""
        self.attributes = {node.partition("\t")[0] for node in self.graph}

    def add(
        self,
        planned: Iterable[tuple[Sequence[Pair], Sequence[int]]],
        min_products: int = 1,
        back_off: bool = True,
    ) -> None:
        """Sum Eq. 3 over `(pairs, gold plan)` texts.

        An edge from fewer than `min_products` products is left out: it would hand the planner
        a training product's own order, which a new product never has.
        """
        weights: Counter[tuple[str, str]] = Counter()
        products: dict[tuple[str, str], set[int]] = {}
        numbers: dict[frozenset[Pair], int] = {}
        for pairs, plan in planned:
            product = numbers.setdefault(frozenset(pairs), len(numbers))
            nodes = [_nodes(pair)[: 1 + back_off] for pair in pairs]
            for earlier, later, weight in edge_weights(plan):
                for edge in zip(nodes[earlier], nodes[later], strict=True):
                    weights[edge] += weight  # type: ignore[assignment]
                    products.setdefault(edge, set()).add(product)
        for edge, total in weights.items():
            if len(products[edge]) >= min_products:
                self.graph.add_edge(*edge, weight=self._weight(*edge) + total)
        self._note_attributes()

    def has_pair(self, pair: Pair) -> bool:
        return _nodes(pair)[0] in self.graph

    def _weight(self, source: str, target: str) -> float:
        return self.graph.get_edge_data(source, target, {"weight": 0.0})["weight"]

    def matrix(self, pairs: Sequence[Pair]) -> list[list[float]]:
        """`e[i][j]` among one product's pairs.

        A row uses the whole pairs' edges if they reach every pair that the attributes' edges
        reach, and the attributes' otherwise. Counts of the two kinds are never mixed in a row.
        """
        nodes = [_nodes(pair) for pair in pairs]
        rows = []
        for i, source in enumerate(nodes):
            exact, general = (
                [self._weight(source[kind], node[kind]) * (i != j) for j, node in enumerate(nodes)]
                for kind in (0, 1)
            )
            complete = all(e or not g for e, g in zip(exact, general, strict=True))
            rows.append(exact if complete else general)
        return rows

    def save(self, path: str | Path) -> None:
        edges = sorted(self.graph.edges(data="weight"))
        Path(path).write_text(json.dumps({"edges": edges}, ensure_ascii=False), encoding="utf-8")

    @classmethod
    def load(cls, path: str | Path) -> "LogicGraph":
        graph = nx.DiGraph()
        graph.add_weighted_edges_from(json.loads(Path(path).read_text(encoding="utf-8"))["edges"])
        return cls(graph)
