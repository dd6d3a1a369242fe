import numpy as np
import pytest
from conftest import shop_rows
from hypothesis import given
from hypothesis import strategies as st

import tonewright
from modeling_styled2t import decoding_sampling, pipeline_styled2t
from modeling_styled2t.decoding_candidates import Candidate, Source, batches_to_write
from modeling_styled2t.decoding_sampling import Sampling, SeededChoice, Step
from modeling_styled2t.listing_writer import Draft

PRODUCTS = [{"title": row["title"], "color": row["color"]} for row in shop_rows(5)][::2]
SAMPLINGS = st.builds(Sampling, st.none() | st.integers(1, 3), st.integers(0, 1000))


def write(sampling):
    """Three tokens, from a model whose scores depend on the token before."""
    scores = np.log([[0.5, 0.4, 0.1], [0.1, 0.8, 0.1], [0.3, 0.3, 0.4]])
    choice, ids = SeededChoice([sampling], start=0), [0]
    for place in (1, 2, 3):
        ids.append(choice.choose(0, place, scores[ids[-1]]))
    return ids, choice.steps[0]


@given(SAMPLINGS, SAMPLINGS)
def test_a_repeat_is_foreseen_exactly_when_it_would_be_written(first, second):
    ids, steps = write(first)
    assert second.repeats(steps) == (write(second)[0] == ids)


def test_a_text_from_the_user_s_own_decoding_has_no_steps_and_is_never_repeated():
    assert not Sampling(None, 0).repeats([])


def test_a_batch_has_each_source_once_and_no_repeats():
    mug, jug = Source([("title", "Mug")]), Source([("title", "Tall Jug")])
    candidates = [Candidate([], Sampling(None, n), s) for n, s in enumerate([jug, jug, mug, mug])]
    seeds = []
    for batch in batches_to_write(candidates, 8):
        seeds.append([candidate.sampling.seed for candidate in batch])
        for candidate in batch:
            candidate.draft = Draft(str(candidate.sampling.seed), [])
            steps = [Step(5, 0.0, {5: 1.0})] if candidate.source is mug else []
            candidate.source.written.append((candidate.draft, steps))
    assert seeds == [[2, 0], [1]]
    assert [candidate.draft.text for candidate in candidates] == ["0", "1", "2", "2"]


@pytest.mark.parametrize("engine", ["stock", "fast"])
def test_skipping_repeats_saves_work_and_changes_no_result(trained, engine, monkeypatch):
    pipe, rows = tonewright.load(trained, engine), []
    decode = pipe._decode
    monkeypatch.setattr(pipe, "_decode", lambda x, s, *a: rows.extend(s) or decode(x, s, *a))
    monkeypatch.setattr(decoding_sampling, "_MIN_P", 1e-3)
    monkeypatch.setattr(pipeline_styled2t, "_JOBS_AT_ONCE", 2)
    options = {"alternatives": 3, "guard": False, "batch_size": 2}
    results, written = pipe(PRODUCTS, **options), len(rows)
    monkeypatch.setattr(Sampling, "repeats", lambda self, steps: False)
    assert pipe(PRODUCTS, **options) == results
    assert written < len(rows) - written == 7 * len(PRODUCTS)
