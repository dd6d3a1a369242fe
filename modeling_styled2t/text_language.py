"""Which language a product and a model are in, and what is safe where our word rules are not."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache

from .text_lexicon import words
from .text_pairs import Pair, attribute_name, flag_of, is_maker, is_title

# Common in catalogues, and not in English ones. Accents are left off.
_TELLING = {
    "German": "und mit aus fur der das farbe grosse gewicht marke hersteller titel schwarz weiss "
    "blau grun rot grau gelb braun baumwolle wolle leder holz edelstahl damen herren breite hohe "
    "lange bezeichnung preis kleid hemd hose jacke tasche schuhe",
    "French": "et avec pour les une couleur taille poids marque matiere titre nom prix coton laine "
    "cuir bois acier soie femme homme longueur largeur hauteur manches chaussures veste",
    "Spanish": "con para los las talla peso marca nombre titulo precio negro blanco rojo azul "
    "amarillo algodon cuero madera acero mujer hombre tamano ancho camiseta vestido zapatos",
    "Italian": "con della colore taglia peso marca nome titolo prezzo materiale cotone pelle legno "
    "acciaio seta donna uomo lunghezza larghezza altezza scarpe camicia borsa",
    "Portuguese": "com para cor tamanho peso marca nome titulo preco preto branco vermelho azul "
    "algodao couro madeira feminino masculino largura altura camiseta vestido",
    "Dutch": "voor het een kleur maat gewicht merk naam titel prijs materiaal zwart blauw groen "
    "rood grijs katoen leer hout dames heren breedte hoogte jurk broek schoenen",
    "Swedish": "och med farg storlek vikt varumarke namn pris svart vit bla gron bomull lader",
    "Polish": "dla kolor rozmiar waga marka nazwa cena czarny bialy czerwony bawelna skora damska",
}
_FEWEST_SIGNS = 2
_NO_VALUE = frozenset("kein keine ohne unbekannt aucun aucune sans inconnu ninguno nessuno".split())
_MEASURE = re.compile(r"\d+(?:[.,]\d+)* ?([^\W\d]+|%|)")
_ONE_WORD = re.compile(r"\w+(?:-\w+)*")


def _plain(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.casefold().replace("ł", "l"))
    return "".join(char for char in letters if not unicodedata.combining(char))


def _scripts(texts: Iterable[str]) -> Counter[str]:
    return Counter(unicodedata.name(char, "?").split()[0] for text in texts for char in text)


@lru_cache(maxsize=4)
def _learned(voice: frozenset[str]) -> tuple[Counter[str], set[str]]:
    """The scripts of the model's words, and the words with and without their accents."""
    plain = {_plain(word) for word in voice if not word.isascii()}
    return _scripts(word[0] for word in voice), plain | voice


def is_english(voice: Collection[str]) -> bool:
    """Whether a model with these words writes English, the language of our word rules."""
    return not voice or any(word in voice for word in ("the", "and", "with"))


def unchecked_attributes(pairs: Sequence[Pair], has_pair: Callable[[Pair], bool]) -> set[str]:
    """The attributes that a model of another language than English must leave to the details.

    Our rules cannot see its negations or hedges, nor which attribute a sentence names. So it may
    reword no yes/no fact, no phrase that it has not learned, and no measure whose unit another
    attribute has too.
    """
    facts = [pair for pair in pairs if not (is_title(pair[0]) or is_maker(pair[0]))]
    units = {(name, found[1]) for name, value in facts if (found := _MEASURE.fullmatch(value))}
    uses = Counter(unit for _, unit in units)
    return {name for name, unit in units if uses[unit] > 1} | {
        name
        for name, value in facts
        if flag_of((name, value)) is not None
        or value.lower() in _NO_VALUE
        or not (_MEASURE.fullmatch(value) or _ONE_WORD.fullmatch(value) or has_pair((name, value)))
    }


def other_language(
    pairs: Sequence[Pair], voice: Collection[str], is_token: Callable[[str], bool]
) -> str | None:
    """A name for the product's language or script, if it seems to differ from that of `voice`."""
    names = [word for name in dict(pairs) for word in words(attribute_name(name))]
    values = [w for name, v in pairs if not is_maker(name) for w in words(v)]
    known, spoken = _learned(frozenset(voice))
    if not known or not values:
        return None
    scripts = _scripts(values)
    unknown = Counter({name: count for name, count in scripts.items() if name not in known})
    if 3 * unknown.total() > scripts.total():
        script = unknown.most_common(1)[0][0]
        return f"the {script if script == 'CJK' else script.capitalize()} script"
    if known.most_common(1)[0][0] != "LATIN":
        latin = scripts.keys() | _scripts(names).keys() == {"LATIN"}
        return "the Latin script" if latin else None
    found = {_plain(word) for word in [*names, *values]}
    signs = Counter({name: len(found & set(w.split())) for name, w in _TELLING.items()})
    language, count = signs.most_common(1)[0]
    likeliest = (_TELLING[name].split() for name in signs if signs[name] == count)
    if count and any(len(spoken & set(own)) >= _FEWEST_SIGNS for own in likeliest):
        return None  # the model has learned it
    if count >= _FEWEST_SIGNS:
        return language
    strange = [[w not in voice and not is_token(w) for w in side] for side in (names, values)]
    english = "the" in voice and len(names) >= _FEWEST_SIGNS
    foreign = english and all(4 * sum(side) >= 3 * len(side) for side in strange)
    return "another language" if foreign else None
