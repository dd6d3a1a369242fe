import json
from pathlib import Path

import numpy as np
import pytest
import torch
from conftest import shared
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file, save_file

from modeling_dhst import chunker as chunker_module
from modeling_dhst.chunker import CHUNKER_FILE, FORMAT_VERSION, TAGS, Chunker
from modeling_dhst.structures import LABELS, Chunk, chunks, split_words, structure
from tonewright.training.chunk_data import read_conll, read_headlines, read_ud
from tonewright.training.chunker import HEADLINES, Settings, chunk_f1, train

SHIPPED = Path(chunker_module.__file__).with_name(CHUNKER_FILE)
PAPER = {
    "How to Become a DevOps Engineer": "QP VP NP",
    "How to Scale Your SaaS Business": "QP VP NP",
    "How to Do API Testing": "QP VP NP",
    "3 Tech Debt Metrics Every Engineer Should Know": "CD NP VP",
    "7 Top Kubernetes Health Metrics You Must Monitor": "CD NP VP",
    "10 Software Testing Interview Questions You Haven't Heard Before": "CD NP VP",
    "Introducing Microsoft's New Microsoft Edge": "VP NP",
    "Using a Resumable JavaScript Framework": "VP NP",
    "How to Build Microsoft's New Microsoft Edge": "QP VP NP",
    "How to Develop a Resumable Javascript Framework": "QP VP NP",
}
PIECES = "why Apple cuts jobs to buy U.S. Inc. isn't it’s 3 $4M C++ ? : Straße İzmir ılık".split()
texts = st.lists(st.sampled_from(PIECES) | st.text("abnst'.-3é", max_size=6)).map(" ".join)


def tagged(tags):
    return lambda words: tags.split()


def test_the_papers_headlines_get_the_papers_structures():
    assert sum(structure(text) == wanted for text, wanted in PAPER.items()) >= 8


def test_f1_on_conll_2000():
    assert chunk_f1(Chunker.load(), read_conll(shared("data", "conll2000", "test.txt"))) >= 91


def test_f1_on_held_out_headlines():
    headlines = read_headlines(HEADLINES, "dev")
    assert len(headlines) == 80
    assert chunk_f1(Chunker.load(), headlines) >= 90


def test_no_labelled_headline_is_listed_twice():
    rows = [json.loads(line)["chunks"] for line in HEADLINES.read_text("utf-8").splitlines()]
    assert len(set(rows)) == len(rows)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Zorvath to buy Quim Labs for $90 mln", "NP VP NP PP NP"),
        ("Google cuts cloud storage prices", "NP VP NP"),
        ("Clean your keyboard with a brush", "VP NP PP NP"),
        ("Why did the bank close its branches?", "QP NP VP NP"),
        ("Can robots pick strawberries?", "NP VP NP"),
    ],
)
def test_headlinese_imperatives_and_questions(text, wanted):
    assert structure(text) == wanted


@given(texts)
def test_letter_case_changes_nothing(text):
    def outline(variant):
        return structure(variant), [(chunk.label, len(chunk.words)) for chunk in chunks(variant)]

    for variant in (text.lower(), text.upper(), text.title(), text.swapcase()):
        assert outline(variant) == outline(text)


@given(st.text())
def test_any_text_gets_well_formed_tags_and_keeps_its_words(text):
    words = split_words(text)
    tags = Chunker.load()(words)
    assert set(tags) <= set(TAGS)
    assert all(b[0] != "I" or a[2:] == b[2:] for a, b in zip(["O", *tags], tags, strict=False))
    assert [word for chunk in chunks(text) for word in chunk.words] == words
    assert set(structure(text).split()) <= set(LABELS)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("U.S. GPT-3 3.5 AT&T C++ C# .NET Node.js 1,200 '90s", None),
        ("Pelt’s “fix” won't ship", "Pelt 's \" fix \" wo n't ship"),
        ("Up 5%: $400M, (really)?", "Up 5 % : $ 400M , ( really ) ?"),
        ("Workers' pay isn't 'safe'.", "Workers ' pay is n't ' safe ' ."),
        ("U.S.'s plan shouldn't've", "U.S. 's plan should n't 've"),
    ],
)
def test_split_words(text, wanted):
    assert split_words(text) == (wanted or text).split()


@pytest.mark.parametrize("tags", ["B-NP I-NP O B-NP B-VP", "B-NP E-NP O S-NP S-VP"])
def test_a_callers_tagger_may_give_bio_or_bioes(tags):
    assert chunks("Pelt Labs: Sales Fall", tagged(tags)) == [
        Chunk("NP", ("Pelt", "Labs")),
        Chunk("O", (":",)),
        Chunk("NP", ("Sales",)),
        Chunk("VP", ("Fall",)),
    ]
    assert structure("Pelt Labs: Sales Fall", tagged(tags)) == "NP VP"


@pytest.mark.parametrize(
    ("text", "tags", "wanted"),
    [
        ("Which phone wins", "B-NP I-NP B-VP", "QP NP VP"),
        ('"Why wait"', "O B-ADVP B-VP O", "QP VP"),
        ("Twenty-five tips", "B-NP I-NP", "CD NP"),
        ("3M wins", "B-NP B-VP", "NP VP"),
        ("$5 phones", "B-NP I-NP I-NP", "NP"),
        ("Guess who", "B-VP B-NP", "VP NP"),
        ("?!", "O O", ""),
        (" ", "", ""),
    ],
)
def test_leading_question_words_and_numbers(text, tags, wanted):
    assert structure(text, tagged(tags)) == wanted


@pytest.mark.parametrize(("tags", "message"), [("B-NP", "1 tags for 2"), ("NN VBZ", "gave 'NN'")])
def test_a_faulty_tagger_is_reported(tags, message):
    with pytest.raises(ValueError, match=message):
        chunks("Pelt wins", tagged(tags))


def test_a_string_is_not_taken_for_a_list_of_words():
    with pytest.raises(TypeError, match="split_words"):
        Chunker.load()("Pelt wins")


def test_save_and_load(tmp_path):
    assert Chunker.load() is Chunker.load()
    Chunker.load().save(tmp_path / CHUNKER_FILE)
    assert (tmp_path / CHUNKER_FILE).read_bytes() == SHIPPED.read_bytes()
    assert SHIPPED.stat().st_size < 2_500_000
    text = "Pelt cuts prices in Europe"
    assert chunks(text, Chunker.load(tmp_path)) == chunks(text)


def test_newer_and_foreign_files_are_refused(tmp_path):
    path = tmp_path / CHUNKER_FILE
    save_file(load_file(SHIPPED), path, metadata={"format_version": str(FORMAT_VERSION + 1)})
    with pytest.raises(ValueError, match="newer"):
        Chunker.load(path)
    save_file({"weight": np.zeros(1)}, path)
    with pytest.raises(ValueError, match="no format version"):
        Chunker.load(path)
    path.write_text("not weights")
    with pytest.raises(ValueError, match="not a chunker file"):
        Chunker.load(path)


def test_chunks_are_derived_from_a_tree(tmp_path):
    tree = [
        "Did do AUX VBD 5 aux",
        "Ann Ann PROPN NNP 4 nmod:poss",
        "'s 's PART POS 2 case",
        "team team NOUN NN 5 nsubj",
        "want want VERB VB 0 root",
        "to to PART TO 7 mark",
        "give give VERB VB 5 xcomp",
        "up up ADP RP 7 compound:prt",
    ]
    line = "{0}\t{1}\t{2}\t{3}\t{4}\t_\t{5}\t{6}\t_\t_\n"
    path = tmp_path / "tree.conllu"
    path.write_text("".join(line.format(n, *row.split()) for n, row in enumerate(tree, 1)))
    [sentence] = read_ud(path)
    assert [token.tag for token in sentence] == "O B-NP B-NP I-NP B-VP I-VP I-VP B-PRT".split()


def test_training_is_seeded_and_the_export_has_learned(tmp_path):
    path = tmp_path / "train.txt"
    path.write_text("Pelt NNP B-NP\ncuts VBZ B-VP\nrail NN B-NP\njobs NNS I-NP\n\n" * 9)
    sentences = read_conll(path)
    settings = Settings(epochs=40, learning_rate=0.03, state_dim=16, batch_words=24)
    for name in "ab":
        chunker = train(sentences, [], [], {"jobs": torch.ones(4)}, settings)
        chunker.save(tmp_path / name)
    assert chunk_f1(chunker, sentences) == 100
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
