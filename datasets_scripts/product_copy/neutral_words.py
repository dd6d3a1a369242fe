"""English words that claim nothing checkable about a product, and so may belong to a voice.

Every other word of a shop's sentence is content, and goes into the input. Praise is here, since a
shop's praise is its voice. Words for feel, fit, size, age, rank, rarity, season, completeness and
negation are not: they are true of some products only.
"""

DETERMINERS = frozenset("a an the our its their this these that your".split())
PRAISING_A_USE = frozenset(
    "amazing awesome brilliant excellent fantastic good great ideal perfect wonderful".split()
)
PRAISING_A_THING = frozenset(
    """
    adorable amazing attractive awesome beautiful brilliant captivating charming chic cute
    delightful dreamy elegant enchanting excellent exciting exquisite eye-catching fab fabulous
    fantastic glorious gorgeous great handsome impressive incredible irresistible lovely magnificent
    nice remarkable splendid striking stunning stylish superb terrific wonderful
    """.split()
)
PRAISE = (PRAISING_A_USE | PRAISING_A_THING).union(
    """
    beautifully elegantly fun must-have perfectly pleasing pretty wonderfully
    absolute absolutely definitely really simply so super totally truly uber very
    """.split()
)
_GRAMMAR = """
    is are be been being has have having can will 'll 's 're 've 'd 'm do does let
    it itself they them you yours yourself we us i one here there what which who when where how
    and or also plus too if whether while then now just
    of in on at for with from by to into about up out
"""
_VERBS = """
    add adds adding available boast boasts boasting bring brings check choose come comes complete
    completed completes consider constructed crafted created designed discover enjoy explore
    fall feature featured features featuring find finished get gets give gives go going got
    include includes including intended introduce introducing look looking love loved made make
    makes making meant meet need offer offered offering offers pick present presenting presents
    provide provides ready say see suit suited suits sure take think treat try want welcome
"""
_NOUNS = """
    addition beauty choice color colour details hello item option piece product thing treasure
    masterpiece gem wow factor something way yes oh hey
"""
NEUTRAL_WORDS = DETERMINERS | PRAISE | frozenset(f"{_GRAMMAR}{_VERBS}{_NOUNS}".split())
