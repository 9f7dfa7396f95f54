"""Small words that change what a sentence claims.

The lists are applied whatever the language: to keep a word too many does no harm.
"""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These bear on the whole of what follows them.
DENIALS = _words("deny denies denied")
# By line: English; German, Dutch and Swedish; French, Spanish, Italian, Portuguese; Finnish.
NEGATIONS = DENIALS | _words("""
    not no never neither nor none nobody nothing without cannot hardly untrue falsely
    refuse refuses refused fail fails failed
    nicht kein keine keinen nie ohne niet geen nooit inte ingen inga aldrig
    ne pas jamais aucun sans nunca sin non mai não
    ei eivät emme ilman
""")
HEDGES = _words("""
    alleged allegedly reportedly reputedly apparently purported purportedly supposedly suspected
    accused possible possibly probably likely unlikely may might could believed rumoured rumored
    suspicion
    angeblich mutmaßlich mutmaßliche mutmaßlicher vermoedelijk misstänkt
    présumé présumée presunto presunta supuestamente suposto
    epäilty epäillään väitetty väitetysti ehkä
""")
ATTRIBUTIONS = _words("""
    said says say claimed claims claim allege alleges told tells warned warns according reported
    argue argues argued contend contends contended insist insists insisted believes fears feared
    sagte sagt laut zei zegt volgens säger enligt
    selon según dijo secondo segundo
    sanoo sanoi kertoo väittää mukaan
""")
# These attribute only where they end their clause or come before "that".
FINDINGS = _words("found finds shows showed suggest suggests suggested concluded believe fear")
CONVICTIONS = _words("guilty convicted jailed sentenced")
CONDITIONS = _words("if unless")
JAPANESE_NEGATIONS = ("ない", "なかっ", "ません", "せず", "れず")
DOUBTS = HEDGES | CONDITIONS | _words("疑 容疑 容疑者 可能性")
SOURCED = ATTRIBUTIONS | FINDINGS
QUALIFIERS = _words("least most than about around almost nearly over under to roughly some")
COMPARING = _words("at more less fewer up")
UNITS = _words("""
    % percent per cent million billion trillion thousand hundred dozen bn m km kg miles metres
    meters feet tonnes tons dollars euros pounds years months weeks days hours minutes
""")
# English words that can't be a name, and can't end a headline.
BINDING = _words("""
    a an the and or but of to in on at by for from with as into onto than that which who whose
    while when where because if its their his her our your my is are was were be been being has
    have had will would shall should can after before during between against about over under
""")
# English words that begin a phrase which a sentence may be able to do without.
OPENING = _words("""
    in on at by for from with after before during since until while when where because although
    though despite following including amid near over under across through via without which who
    and but according
""")
DEPENDENT = _words("and but or in at near from with which who")
# What follows one of these in its clause limits it: "the first state [to ...]".
LIMITED = _words("first last only too most least enough")
AUXILIARIES = _words("is are was were has have had will would")
IRREGULAR = _words("""
    said took made held won lost found left began became came went gave got saw told met led fell
    rose broke shot struck caught hit set put cut sold paid sent ran
""")
CAUSAL = _words("because although when")
SUBORDINATING = _words("that which who when while where after before because although and but as")
DAYS = _words("monday tuesday wednesday thursday friday saturday sunday yesterday today tonight")
DAYPARTS = _words("morning afternoon evening night")
# A sentence that begins with one of these leans on the sentence before.
LEANING = _words("""
    he she it they we i you his her its their our my this that these those such there both some
    other others another but and however meanwhile also so then yet still instead later earlier
""")
ORDINARY = (
    BINDING
    | LEANING
    | NEGATIONS
    | HEDGES
    | ATTRIBUTIONS
    | CONDITIONS
    | _words("""
        why how what all any more less new old big top best worst first last next now here just only
        up down out off do does did get make see know need want watch meet inside one two three
    """)
)


def is_negation(word: str) -> bool:
    word = word.casefold().replace("’", "'")
    return word in NEGATIONS or word.endswith("n't") or any(n in word for n in JAPANESE_NEGATIONS)


def is_hedge(word: str) -> bool:
    # "May" is a month, and a name.
    return word != "May" and word.casefold() in DOUBTS


def is_attribution(word: str) -> bool:
    return word.casefold() in SOURCED or word.startswith("によ")


def leans(word: str) -> bool:
    return _bare(word) in LEANING


def is_first_person(word: str) -> bool:
    return _bare(word) in ("i", "my", "we", "our")


def is_limited(word: str) -> bool:
    return word in LIMITED or is_negation(word) or (len(word) > 6 and word.endswith("est"))


def is_day(word: str) -> bool:
    return word.casefold() in DAYS


def is_verb(word: str) -> bool:
    """As far as its spelling tells."""
    return word in AUXILIARIES or word in IRREGULAR or (word.islower() and word.endswith("ed"))


def is_number(word: str) -> bool:
    return word[0].isdigit()


def is_name(word: str) -> bool:
    return word[0].isupper() and _bare(word) not in ORDINARY and not is_day(word)


def _bare(word: str) -> str:
    """In lower case, and without what an apostrophe adds."""
    return word.casefold().replace("’", "'").partition("'")[0]
