"""The benchmarks' page."""

from conftest import ROOT

from benchmarks.papers import page


def test_the_page_shows_the_stored_results(tmp_path, monkeypatch):
    monkeypatch.setattr(page, "DOCS", tmp_path)  # where the plots go
    assert page.render() == (ROOT / "docs" / "benchmarks.md").read_text("utf-8")
