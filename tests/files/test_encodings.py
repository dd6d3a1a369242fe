"""Bytes become the right text, or the run stops and says what to pass."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tonewright_io.errors import InputError
from tonewright_io.formats.text import Source, decoded

FILLER = "Ridge Kettle,stainless steel with a slate lid\r\n"


@pytest.fixture(params=[0, 2000], ids=["alone", "deep in a long file"])
def saved(request, tmp_path):
    def save(row, encoding):
        text = f"title,notes\r\n{FILLER * request.param}{row}\r\n{FILLER * request.param}"
        (tmp_path / "a.csv").write_bytes(text.encode(encoding))
        return Source(tmp_path / "a.csv"), text

    return save


@pytest.mark.parametrize(
    ("row", "encoding"),
    [
        ("Mug,Crème", "cp1252"),
        ("Café Mug,red", "cp1252"),
        ("Théière émaillée,grès", "cp1252"),
        ("Gießkanne für Kräuter,„groß“", "cp1252"),
        ("Cojín de algodón,añil", "cp1252"),
        ("Men’s Tee,“Soft” cotton – light", "cp1252"),
        ("Oven dish,up to 220°C", "cp1252"),
        ("Mug,Crème", "utf-16"),
        ("Mug,Crème", "utf-16-le"),
        ("Mug,Crème", "utf-16-be"),
        ("Mug,Crème", "utf-32"),
        ("Кружка большая для чая,красная керамика", "cp1251"),
        ("陶器のマグカップ,赤", "cp932"),
    ],
)
def test_a_usual_file_is_read(saved, row, encoding):
    source, text = saved(row, encoding)
    assert "".join(decoded(source).lines()) == text


@pytest.mark.parametrize(
    ("row", "encoding", "advice"),
    [
        ("Kubek,Bolesławiec", "cp1250", "--encoding cp1250 for 'Bolesławiec'"),
        ("Mug,Crème", "mac-roman", "--encoding mac-roman for 'Crème'"),
        ("Men’s Tee,“Soft” Café", "mac-roman", "--encoding mac-roman"),
        ("Çay bardağı,kırmızı", "cp1254", "--encoding cp1254"),
        ("Mug,陶瓷马克杯", "gb18030", "--encoding gb18030 for '陶瓷马克杯'"),
    ],
)
def test_an_unclear_encoding_stops_and_shows_the_choice(saved, row, encoding, advice):
    source, text = saved(row, encoding)
    with pytest.raises(InputError, match=advice):
        decoded(source)
    assert "".join(decoded(Source(source.path, encoding)).lines()) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0")))
def test_any_utf8_is_read_as_utf8(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("text") / "a.txt"
    path.write_bytes(f"a{text}".encode())
    assert "".join(decoded(Source(path)).lines()) == f"a{text}"
