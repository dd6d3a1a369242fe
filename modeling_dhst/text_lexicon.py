"""English word lists for the guard and the casing rules."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


ARTICLES = word_set("a an the")
BE = word_set("is are was were be been being am")
QUESTION_WORDS = word_set("who whom whose what which where when why how")
LIGHT_PREPOSITIONS = word_set("of in on at for with as to about into")
# A rewrite may add or drop these. Every other word of the source has to stay.
FUNCTION_WORDS = (
    ARTICLES
    | BE
    | QUESTION_WORDS
    | LIGHT_PREPOSITIONS
    | word_set("has have had having do does did doing will and 's it its they their them that")
    | word_set("this these those there here")
)
# Framing words that state no fact about the story, so a rewrite may add them.
FRAME_WORDS = word_set(
    "inside behind meet explained explaining know we you need look looking closer next move story "
    "much many long far yes by one thing happens happened happening comes coming means"
)
FUTURE_FRAMES = word_set("plan plans planned planning set ahead")

NEGATIONS = word_set("not no never without nor neither none nobody nothing")
POSSIBLE = word_set("may might could")
# The word after one of these in the source must also follow it in the rewrite.
BINDERS = NEGATIONS | word_set(
    "from by after before against over under than despite amid if until unless while but near "
    "above below since during via versus vs between beyond only nearly almost least first "
    "likely unlikely possible possibly alleged allegedly reportedly former ex"
)
# Likewise, for verbs that deny, prevent or merely intend what follows.
BINDING_VERBS = word_set(
    "stop deny refuse fail halt avoid prevent quit consider aim hope try mull threaten"
)
SAYING = word_set(
    "say tell warn claim find show suggest report confirm admit predict argue reveal allege insist"
)
INFORMANTS = word_set("source study survey poll analyst")
SPEAKERS = word_set(
    "report paper newspaper media magazine agency data memo draft filing document police official "
    "minister ministry regulator executive exec chief chairman president expert scientist "
    "researcher investigator auditor lawyer judge court union group watchdog "
    "army navy military activist sheriff prosecutor diplomat doctor witness lawmaker senator aide"
)
NUMBER_WORDS = word_set(
    "one two three four five six seven eight nine ten twelve dozen hundred half"
)
STATES = word_set("want need know own seem believe include contain belong prefer exist deserve")
PREPOSITIONS = LIGHT_PREPOSITIONS | word_set(
    "from by after before against over under despite amid until near since during between through"
)
HEDGES = POSSIBLE | word_set(
    "if unless whether likely unlikely possible possibly probably perhaps apparently reportedly "
    "allegedly expected feared believed seen considering pending"
)
# Verbs whose object is denied, or is only alleged.
CLAIMS = word_set("deny allege claim accuse suspect rumour rumor refute")
# Dropping one of these changes what a noun refers to, or makes it more certain or more exact.
QUALIFIERS = word_set(
    "former ex vice deputy acting interim assistant shadow fake mock false anti non pro would "
    "alleged suspected possible potential proposed planned attempted failed estimated draft "
    "nearly almost roughly around least half some few new north south east west northern united "
    "saudi hong los san sri costa puerto"
)
CAUSES = word_set("because following after despite amid")
REASONS = word_set("because due citing cited cites blame blames blamed blaming thanks reason why")
WAYS = word_set("using via method technique how")
WEEKDAYS = word_set("monday tuesday wednesday thursday friday saturday sunday yesterday today")
MONTHS = word_set(
    "january february march april may june july august september october november december jan "
    "feb aug sept oct nov dec"
)
TIMES = WEEKDAYS | word_set("tonight tomorrow overnight week weekend month year yr")
FILLERS = word_set(
    "new officially formally successfully finally completely effectively currently now also just "
    "major massive huge giant veteran famous popular controversial latest upcoming local"
)
RANKS = word_set("first second third last only record best worst most least top")
BANS = word_set("ban bar outlaw prohibit deny refuse stop halt suspend")
TITLES = word_set(
    "president minister pm governor senator mayor chancellor secretary chief ceo leader judge "
    "coach manager actor actress singer author director chairman general justice candidate "
    "lawyer official officer player star striker bishop founder writer artist musician"
)
# Verbs that are unfinished with an object alone: "putting jobs" needs its "at risk".
TWO_PART_VERBS = word_set("put leave make call bring keep give move send take turn order force")
# Verbs with a claim on the preposition after their object: "blames heaters | for fires".
CLAIMS_A_LINK = word_set(
    "accuse convict acquit clear strip rob blame spend invest put tell warn ask urge order allow "
    "force prevent stop keep bar ban protect save replace compare charge turn give send hand spurn "
    "expect want help enable leave"
)
COMPANY_SUFFIXES = word_set("inc corp co ltd plc")
GRAVE = word_set(
    "die dead deadly kill murder fatal fatality suicide massacre manslaughter homicide rape abuse "
    "assault victim funeral mourn grief injure injury wound stab shooting gunman bomb terror "
    "terrorist hostage kidnap drown casualty genocide torture tragedy tragic overdose cancer "
    "crash earthquake tsunami famine outbreak airstrike obituary suffer"
)
# A full stop after one of these does not end a sentence.
ABBREVIATED = word_set(
    "jan feb aug sept oct nov dec gen lt col sgt capt maj adm rev mt ft bros cos calif fla ariz "
    "colo conn ga ill ind ky md mass mich minn mo neb nev okla pa tenn va vt wis wash"
)
PLAYFUL = word_set("? ! meet you your next yes guess wow fun")
SMALL_WORDS = ARTICLES | word_set("and but or nor of in on at for as to by via vs per")
