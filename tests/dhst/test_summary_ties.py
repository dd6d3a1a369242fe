"""Which phrases of a summary are tied to its headline, and which only look so."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling_dhst.editing_candidates import reworded
from modeling_dhst.text_clutter import tidy_summary
from tonewright.checkpoints.models import open_processor

_, PROCESSOR = open_processor("headline-en")
TIED = """
Brennick profit rises | Brennick said quarterly earnings rose 14 percent. | Brennick profit rises 14 percent
Fen shares tumble on warning | Shares of Fen tumbled 22 percent on Friday. | Fen shares tumble 22 percent on warning
Fen wins Navy contract | Fen has won a $1.2 billion contract to build radar. | Fen wins $1.2 billion Navy contract
Petrova pulls out | Irina Petrova has withdrawn because of a sore knee. | Petrova pulls out because of sore knee
Pope leaves hospital | The Pope left hospital on Monday, nine days after a fall. | Pope leaves hospital nine days after fall
Rovers sack manager | Rovers have sacked manager Ian Tully after nine defeats. | Rovers sack manager Ian Tully
Telvia cuts jobs | Telvia, the largest phone company, cut jobs. | Telvia, the largest phone company, cuts jobs
Mariners beat Rangers | Ocampo led the Mariners to a 7-5 victory over the Rangers. | Mariners beat Rangers 7-5
Ferry sinks | At least 74 people drowned when a ferry sank in a storm. | At least 74 people drown as ferry sinks
Pacers' Greer suspended | The NBA suspended Marcus Greer for 30 games. | Pacers' Greer suspended for 30 games
Ito keeps title | Scotland's Helio Ito defended his featherweight title on Monday. | Ito keeps featherweight title
Ito rejects talks | Peru's President Helio Ito will not meet the rebels. | Peru's President Helio Ito rejects talks
Telvia cuts jobs | Telvia, a phone company, is shedding staff. | Phone company Telvia cuts jobs
Navy to lease submarine | The navy will rent a submarine for exercises in the Baltic. | Navy to lease submarine for exercises
Greer doubtful for Sunday | Greer is doubtful for Sunday's game because of a shin injury. | Greer doubtful for Sunday because of shin injury
Fen founder steps down | Fen boss Ana Urrutia has decided to step down. | Fen founder Ana Urrutia steps down
Ion Vasile dies at 88 | Ion Vasile died in his sleep on Monday. | Ion Vasile dies in his sleep at 88
Spurs 107, Kings 89 | Devin Ito scored 30 points, helping the Spurs beat the Kings. | Spurs 107, Kings 89: Devin Ito scores 30 points
"""  # noqa: E501
# Each summary has the last words, but about another subject, verb, object, time or voice.
UNTIED = """
Fen cuts jobs | Fen cut its dividend by 40 percent on Monday and will also shed jobs. | 40
UN condemns Lima car bomb | A car bomb exploded in Lima, killing 12 people, as a market opened. | 12
Retail sales rise | Auto sales rose 3 percent in May, lifting retail sales overall. | 3
Oil falls | Gold fell 2 percent on Monday as oil fell too. | 2
Bears fall to Lions | The Lions rolled to a 24-10 victory over the Bears on Sunday. | victory
Norvane buys Pellix | Norvane, which bought Orbis for $2 billion, has bought Pellix. | billion
Fen recalls heaters | Fen blamed the heaters for three fires in Ohio. | fires
Mayor quits | The mayor's deputy quit on Monday after a fraud inquiry. | fraud
Senator dies | The wife of Senator Hal Brand died on Monday at the age of 80. | 80
Brand dies | Hal Brand, whose father died aged 91, died on Monday. | 91
Quake hits Peru | A quake hit Peru a year after one struck Chile, killing 500 people. | 500
Fen shares rise | Shares of Orbis rose after it agreed to buy parts from Fen. | parts
Fen to close mill | Fen denied that it would close the mill because of costs. | costs
Storm kills 15 | A storm killed 12 people in Haiti on Monday and three in Cuba. | Haiti
Okafor wins title | Okafor won the title in 2003 in Paris, and on Sunday he won again. | 2003
Minister attacks plan | The minister attacked critics of the plan for spreading lies. | lies
Fen names chief | Fen's former chief Ana Urrutia was named in a lawsuit on Monday. | Urrutia
Hamm keeps medal | A court ruled that Hamm can keep his medal, rejecting an appeal. | appeal
Violence leaves 10 troops dead | Troops entered the city, overwhelming bands of rebels. | rebels
Fen unveils phone in Paris | Fen unveiled a phone, the world's thinnest handset. | thinnest
Ito signs deal with Tigers | Ito speaks to the media after a news conference. | conference
Ito: I won't raise pension age | Ito would never raise the pension age to 72. | 72
Police shoot man as protests continue | For the first time in weeks, police shot a man. | first
Fen buys mill | Fen bought a mill for $4 million, a newspaper reported. | million
Fen says it seeks talks | Fen seeks talks with Orbis, an envoy said. | Orbis
Fen buys mill | Fen bought a mill "for $4 million in cash," its rival joked. | million
Senate passes road bill | The Senate passed a $300 billion measure on Monday. | 300
Fen to cut jobs | Fen will cut between 500 and 800 jobs. | 800
Fen falls again - analyst | Fen fell 9 percent after an analyst said it was weak. | percent
Fen pleads guilty | Fen pleaded guilty and agreed to testify against Orbis. | Orbis
Turkish court frees writer | Turkey's court freed a writer on Monday. | Turkey
Fen opens talks | Fen opened talks on a merger in line with its push for | push
"""


def rows(table):
    return [line.split(" | ") for line in table.strip().splitlines()]


def passing(headline, summary):
    texts = reworded(PROCESSOR, headline, summary)
    return [text.lower() for text in texts if not PROCESSOR.review(headline, text, summary).faults]


@pytest.mark.parametrize(("headline", "summary", "wanted"), rows(TIED))
def test_a_tied_phrase_goes_to_its_place(headline, summary, wanted):
    assert wanted.lower() in passing(headline, summary)


@pytest.mark.parametrize(("headline", "summary", "word"), rows(UNTIED))
def test_a_phrase_about_something_else_is_not_taken(headline, summary, word):
    assert word in summary
    assert [text for text in passing(headline, summary) if word.lower() in text] == []


@pytest.mark.parametrize(
    ("headline", "summary", "wrong"),
    [
        ("Fen cuts jobs", "Fen, Peru's largest bank, cut jobs.", "Largest bank Fen cuts jobs"),
        ("Ito quits", "Green Party President Ana Ito quit.", "President Ana Ito quits"),
        ("Ito quits", "Former mayor Ana Ito quit the race.", "Mayor Ana Ito quits"),
        (
            "Cuba frees poets",
            "Cuba freed poets to mend ties with Peru.",
            "Cuba frees poets with Peru",
        ),
    ],
)
def test_a_phrase_keeps_the_words_that_narrow_it(headline, summary, wrong):
    assert PROCESSOR.review(headline, wrong, summary).faults


@given(st.sampled_from(rows(TIED) + rows(UNTIED)), st.integers(0, 80), st.integers(0, 12))
def test_a_summary_may_break_off_anywhere(row, stop, start):
    headline, summary = row[0][start:], row[1][:stop]
    last = summary.split()[-1:] if summary[-1:].isalpha() else []
    for text in passing(headline, summary):
        assert text.split()[-1:] != last or last[0] in headline.lower()


@pytest.mark.parametrize(
    "opening", ["FORT WORTH, Texas ", "By ANA ITO LIMA (AP) -- ", "NEW DELHI: ", "AP - "]
)
def test_a_dateline_is_no_part_of_the_summary(opening):
    assert tidy_summary(f"{opening}Helio Ito won the race.") == "Helio Ito won the race."
