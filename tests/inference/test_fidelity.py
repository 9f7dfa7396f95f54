import pytest
from hypothesis import given
from hypothesis import strategies as st

from headsmith.inference import amounts
from headsmith.inference.fidelity import Article

ARTICLE = Article(
    "Mayor Ann Lee will not resign over the bridge. It cost $1,200,000 and took three years.\n"
    "A contractor allegedly stole steel from the site. The fire was set on purpose, police said.\n"
    "“We did our very best,” Lee told the U.S. inspectors.",
    "en",
)


@pytest.mark.parametrize(
    "headline",
    [
        "Lee will not resign over the bridge",
        "Lee won’t resign over bridge",
        "Bridge cost $1 200 000 and took 3 years",
        "Bridge cost $1.2m, and Lee refuses to resign",
        "Why The Bridge Keeps Making Headlines",
        "Lee to US inspectors: ‘We did our very best’",
        "Police: fire was set on purpose",
        "Contractor accused of stealing steel from the site",
    ],
)
def test_a_faithful_headline_draws_no_warning(headline):
    assert ARTICLE.warnings(headline) == []


@pytest.mark.parametrize(
    ("headline", "warning"),
    [
        ("Questions for Anne Lee", "doesn't mention Anne"),
        ("Obama visits a bridge", "doesn't mention Obama"),
        ("Jones visits a bridge", "doesn't mention Jones"),
        ("Bridge cost $1.2 billion", "doesn't have the number 1.2 billion"),
        ("Twenty-five years of a bridge", "doesn't have the number Twenty-five"),
        ("It never cost $1,200,000 or took three years", "headline says “never”"),
        ("Bridge took 4 years", "doesn't have the number 4"),
        ("Bridge cost $200,000", "doesn't have the number 200,000"),
        ("Lee: “We did our worst”", "doesn't have the quotation “We did our worst”"),
        ("Lee will resign over the bridge", "says “not” here"),
        ("Contractor stole steel from the site", "says “allegedly”"),
        ("Fire was set on purpose", "attributes this to someone"),
    ],
)
def test_what_the_article_does_not_bear_out_is_named(headline, warning):
    [found] = ARTICLE.warnings(headline)
    assert warning in found


def test_a_denial_or_a_suspicion_is_not_a_fact():
    article = Article(
        "Mayor Lee denied that the city council had ignored warnings about the shortage.\n"
        "Police arrested a landlord, Peter Hall, on suspicion of fraud.",
        "en",
    )
    [denied] = article.warnings("Mayor ignored warnings about the shortage")
    convicted, suspected = article.warnings("Landlord Peter Hall guilty of fraud")
    assert "“denied”" in denied
    assert "tells of no conviction" in convicted
    assert "“suspicion”" in suspected


def test_japanese_names_and_full_width_numbers_are_checked():
    article = Article("イリノイ州の大学で5人が死亡した。", "ja")
    assert article.warnings("イリノイの大学で５人死亡") == []
    assert len(article.warnings("テキサスの大学で6人死亡")) == 2


@given(st.text("0123456789٣., -mkoneKİſ", max_size=80))
def test_an_article_has_every_number_that_it_has(text):
    assert {value for _, value in amounts.claimed(text)} <= amounts.known(text)
