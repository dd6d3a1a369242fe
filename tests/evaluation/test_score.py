"""`tonewright score`."""

import json

import pytest
from conftest import shared, write_jsonl
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import BLEU

from tonewright.cli import main
from tonewright.evaluation.bootstrap import compare, interval
from tonewright.evaluation.measures import Measure, bleu, e2e_rouge
from tonewright.evaluation.system_outputs import Item, read_items

GOLD = """mr,ref
"name[A], area[north]",A is up north.
name[B],B is here.
"area[north], name[A]",North: A.
"""


@pytest.fixture
def score(capsys):
    def run(*arguments):
        status, captured = main(["score", *map(str, arguments)]), capsys.readouterr()
        return json.loads(captured.out) if status == 0 else captured.err

    return run


@pytest.fixture
def gold(tmp_path):
    (tmp_path / "gold.csv").write_text(GOLD)
    return tmp_path / "gold.csv"


def test_the_published_e2e_figures(score):
    tgen, slug, gold = (
        shared("data", "e2e", n)
        for n in ("outputs_tgen.tsv", "outputs_slug.tsv", "testset_w_refs.csv")
    )
    result = score(tgen, "--gold", gold, "--protocol", "e2e", "--against", slug)
    assert (result["bleu"], result["rouge_l"], result["items"]) == (65.93, 68.5, 630)
    assert [result["against"][name]["score"] for name in ("bleu", "rouge_l")] == [66.19, 67.72]
    assert result["signature"].startswith("protocol:e2e|refs:4693|case:lc|tok:13a")


def test_references_are_grouped_by_input(gold, tmp_path, score):
    rows = [
        {"pairs": [["name", "B"]], "text": "B is here."},
        {"pairs": [["name", "A"], ["area", "north"]], "text": "North: A."},
    ]
    outputs, lines = write_jsonl(tmp_path / "out.jsonl", rows), tmp_path / "out.txt"
    lines.write_text("North: A.\nB is here.\n")
    assert [len(item.references) for item in read_items(outputs, gold)] == [1, 2]
    result = score(outputs, "--gold", gold, "--against", lines)
    assert [result[name] for name in ("bleu", "rouge_l", "coverage")] == [100] * 3
    assert result["against"]["bleu"] == {"score": 100, "difference": 0, "interval": [0, 0], "p": 1}


def test_rows_of_one_input_in_one_file_are_one_item(tmp_path):
    rows = [{"mr": "name[A]", "output": "A.", "ref": text} for text in ("A!", "A?", "An A.")]
    (item,) = read_items(write_jsonl(tmp_path / "out.jsonl", rows))
    assert list(item.references) == ["A!", "A?", "An A."]


def test_files_that_do_not_belong_together_are_refused(gold, tmp_path, score):
    (tmp_path / "out.txt").write_text("a\nb\nc\n")
    assert "has 3 outputs" in score(tmp_path / "out.txt", "--gold", gold)
    assert "for 2 inputs" in score(tmp_path / "out.txt", "--gold", gold)
    assert "Pass --gold" in score(tmp_path / "out.txt")
    other = write_jsonl(tmp_path / "out.jsonl", [{"mr": "name[C]", "output": "C."}])
    assert "row 1" in score(other, "--gold", gold)


def test_synonyms_count_as_stated(tmp_path, score):
    rows = [{"mr": "priceRange[cheap], kids[no]", "output": "Low-priced, for adults only."}]
    outputs, table = write_jsonl(tmp_path / "out.jsonl", rows), tmp_path / "same.yaml"
    table.write_text('cheap: [low priced]\n"kids: no": [adults only]\n')
    assert score(outputs)["coverage"] == 0
    assert score(outputs, "--synonyms", table)["coverage"] == 100
    table.write_text("cheap: low")
    assert "must map each value to a list" in score(outputs, "--synonyms", table)


def test_e2e_rouge_takes_the_best_precision_and_the_best_recall():
    precision, recall = 3 / 4, 1  # from the first reference, and from the second
    expected = 2.44 * precision * recall / (recall + 1.44 * precision)
    assert e2e_rouge("A b, c d.", ["a b c x y z", "d"]) == pytest.approx(expected)
    assert e2e_rouge("", ["a"]) == 0


SENTENCES = st.lists(st.sampled_from("a b c d".split()), max_size=8).map(" ".join)


@given(st.lists(st.tuples(SENTENCES, SENTENCES.filter(bool)), min_size=1, max_size=6))
def test_summed_statistics_give_corpus_bleu(rows):
    texts, references = map(list, zip(*rows, strict=True))
    measure, _ = bleu([Item(text, references=[gold]) for text, gold in rows], lowercase=False)
    assert measure.score == pytest.approx(
        BLEU(effective_order=True).corpus_score(texts, [references]).score
    )


def test_the_bootstrap_agrees_with_the_normal_approximation():
    half = Measure.mean_of([0, 1] * 200)
    assert interval(half) == pytest.approx([45.1, 54.9], abs=0.6)  # 50 ± 1.96 √(2500 / 400)
    better = compare(Measure.mean_of([1, 1] * 20 + [0, 1] * 180), half)
    assert (better["difference"], better["p"]) == (5, 0.001)  # paired, so 5 points are plenty
