"""What depends on the language of a workspace."""

from collections import Counter
from collections.abc import Sequence

from headsmith.errors import HeadsmithError

# Mean and standard deviation per minute in the International Reading Speed Texts
# (Trauzettel-Klosinski and Dietz, 2012).
READING_SPEEDS = {
    "ar": (138, 20),
    "de": (179, 17),
    "en": (228, 30),
    "es": (218, 28),
    "fi": (161, 18),
    "fr": (195, 26),
    "he": (187, 29),
    "it": (188, 28),
    "ja": (357, 56),
    "nl": (202, 29),
    "pl": (166, 23),
    "pt": (181, 29),
    "ru": (184, 32),
    "sl": (180, 30),
    "sv": (199, 34),
    "tr": (166, 25),
    "zh": (255, 29),
}
OVERALL_READING_SPEED = (184, 29)
COUNTED_IN_CHARACTERS = frozenset({"ja", "zh"})
# Cased BERTs trained on one language. The Finnish one is the effectiveness paper's.
OWN_BERTS = {
    "de": "google-bert/bert-base-german-cased",
    "en": "google-bert/bert-base-cased",
    "fi": "TurkuNLP/bert-base-finnish-cased-v1",
    "zh": "google-bert/bert-base-chinese",
}


def reading_speed(language: str) -> int:
    """A slow reader's pace: whoever stays as long as it needs has read the whole article."""
    mean, deviation = READING_SPEEDS.get(language, OVERALL_READING_SPEED)
    return mean - 2 * deviation


def check(headlines: Sequence[str], language: str) -> None:
    """Refuse headlines that are plainly not in `language`."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    if language not in identifier.labels:
        return
    # One headline is too short to place reliably, so they are read ten at a time.
    sample = headlines[:: max(1, len(headlines) // 500)]
    passages = [" ".join(sample[at : at + 10]).lower() for at in range(0, len(sample), 10)]
    found = Counter(identifier.classify(passage)[0] for passage in passages)
    if found[language] < 0.2 * len(passages):
        likeliest = found.most_common(1)[0][0]
        raise HeadsmithError(
            f"The workspace's language is {language}, but the headlines look like {likeliest}.\n"
            f"Set `language: {likeliest}` in params.yaml, so that the encoder and the reading "
            "speed fit them."
        )
