import pytest

from headsmith.data.urls import normalise


@pytest.mark.parametrize(
    "url",
    [
        "https://www.example.com/news/café/",
        "HTTP://Example.com:80/news/caf%c3%a9#comments",
        "example.com/news/caf%C3%A9/amp/",
        "//amp.example.com/news/café.amp",
        "https://example.com/news/café?utm_source=x&amp;fbclid=y&_ga=1",
        "https://ann:secret@example.com/news/café;jsessionid=1?access_token=t&to=ann%40example.com",
    ],
)
def test_addresses_of_one_page_are_one(url):
    assert normalise(url) == "example.com/news/caf%C3%A9"


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://example.com/?page=2&p=123&utm_medium=x", "example.com?p=123&page=2"),
        ("/News/Summer-camp/", "/News/Summer-camp"),
        ("/caf%E9", "/caf%E9"),
        ("/", "/"),
        ("/@ann/live@5.html", "/@ann/live@5.html"),
    ],
)
def test_what_tells_pages_apart_is_kept(url, expected):
    assert normalise(url) == normalise(expected) == expected


def test_story_ids_and_fragment_routes_keep_articles_apart():
    assert normalise("a.example/article.php?sid=12") == "a.example/article.php?sid=12"
    assert normalise("a.example/article.php?sid=9f86d081884c7d65") == "a.example/article.php"
    assert normalise("a.example/#/story/5?token=x") == "a.example#/story/5"


def test_a_reader_named_in_the_path_or_a_login_is_removed():
    assert normalise("/unsubscribe/ann%40example.com/daily?login=ann") == "/unsubscribe/@/daily"


@pytest.mark.parametrize("name", ["s", "q", "search", "Query", "search_term", "keywords"])
def test_what_a_reader_searched_for_is_removed(name):
    assert normalise(f"/find?{name}=ann+smith+divorce&page=2") == "/find?page=2"


@pytest.mark.parametrize("url", ["/?s=123", "/index.php?q=node%2F123", "/?q=rents-rise"])
def test_a_search_parameter_that_names_a_story_is_kept(url):
    assert normalise(url) == url
