"""The whole service: the desk in Chromium, the API's contract, and SIGTERM."""

import http.client
import json
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from driving import SERVICE, bento, post
from headsmith.data.simulator import Newsroom, desk

KEY = "a-key-for-the-desk-tests"
[DRAFT] = [article["body"] for article in desk.articles(Newsroom(seed=5, articles=1))]
TEASER, JARGON = "You won’t believe what is behind the closure", "Stakeholders briefed on framework"
MARKUP = "😀 <img src=x onerror=alert(1)> </script><b>Zanzibar</b> rents"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def service(all_models, tmp_path_factory):
    with bento(
        SERVICE,
        tmp_path_factory.mktemp("desk"),
        HEADSMITH_MODELS=all_models,
        HEADSMITH_API_KEYS=KEY,
    ) as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def locked(browser, service):
    """The desk, before the key is given. It may ask nothing of anyone else, and throw nothing."""
    with browser.new_context() as context:
        page, wrongs = context.new_page(), []
        page.on(
            "request", lambda r: r.url.startswith((service.url, "data:")) or wrongs.append(r.url)
        )
        page.on("pageerror", lambda error: wrongs.append(error))
        page.on("dialog", lambda dialog: (wrongs.append(dialog.message), dialog.dismiss()))
        page.goto(service.url)
        yield page
    assert wrongs == []


@pytest.fixture
def page(locked):
    locked.get_by_label("key:").fill(KEY)
    locked.keyboard.press("Enter")
    return locked


def headline(page, letter):
    return page.get_by_label(f"Headline {letter}", exact=True)


def test_a_missing_or_wrong_key_is_asked_for(locked):
    locked.get_by_label("Enter your newsroom’s key").fill("wrong")
    locked.keyboard.press("Enter")
    locked.get_by_label("wasn’t accepted").fill(KEY)
    locked.keyboard.press("Enter")
    headline(locked, "A").fill(TEASER)
    expect(locked.get_by_role("status")).to_contain_text("Add another wording")


def test_an_editor_compares_wordings_and_adopts_an_idea_by_keyboard(page):
    page.get_by_label("Your draft").fill(DRAFT)
    headline(page, "A").focus()
    page.keyboard.type(f"{JARGON}\n{TEASER}")
    expect(page.get_by_role("status")).to_contain_text("B is clearly ahead")
    expect(page.locator("#headlines li").nth(1)).to_contain_text("Clicked but abandoned")
    expect(page.locator("#dots b")).to_have_count(2)
    expect(page.locator("#marks mark")).to_have_count(3)

    idea = page.locator("#ideas button").first
    idea.press("Enter")
    expect(headline(page, "C")).to_have_value(idea.text_content())
    expect(headline(page, "C")).to_be_focused()
    headline(page, "A").fill(TEASER)
    page.get_by_label("Remove headline C").press("Enter")
    expect(page.get_by_role("status")).to_have_text("Too close to call between A and B.")

    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_a_refused_draft_takes_its_ideas_away_and_headlines_are_still_judged(page):
    expect(page.get_by_text("simulated readers")).to_be_visible()
    page.get_by_label("Your draft").fill(DRAFT)
    expect(page.locator("#ideas")).to_be_visible()
    page.get_by_label("Your draft").fill(f"<p>{DRAFT}</p>")
    headline(page, "A").fill(JARGON)
    headline(page, "B").fill(TEASER)
    expect(page.get_by_role("status")).to_contain_text("B is clearly ahead")
    expect(page.get_by_role("alert")).to_contain_text("plain text")
    expect(page.locator("#ideas")).to_be_hidden()


def test_markup_stays_text_and_marks_stay_in_place_after_an_emoji(page):
    page.get_by_label("Your draft").fill(f"😀😀 <img src=x onerror=alert(1)> happened.\n{DRAFT}")
    headline(page, "A").fill(MARKUP)
    expect(page.locator("#headlines .warning")).to_contain_text(["doesn't mention Zanzibar"])
    expect(page.locator("#headlines .words")).to_have_text(MARKUP)
    expect(page.locator("#marks mark")).to_have_count(3)
    marked, listed = (
        page.locator(s).all_text_contents() for s in ("#marks mark", "#key-sentences li")
    )
    assert sorted(marked) == sorted(listed)
    assert page.locator("main img, main script").count() == 0


def test_a_slow_answer_never_replaces_a_newer_one(page):
    # The first answer is held back, and reaches the page even though its request was abandoned.
    page.evaluate("""() => {
        const real = fetch;
        window.fetch = async (path, options) => {
            const answer = await real(path, { ...options, signal: null });
            if (path === "rank" && !window.letGo) await new Promise((go) => (window.letGo = go));
            return answer;
        };
    }""")
    headline(page, "A").fill(TEASER)
    headline(page, "B").fill(JARGON)
    page.wait_for_function("() => Boolean(window.letGo)")
    headline(page, "A").fill(JARGON)
    headline(page, "B").fill(TEASER)
    expect(page.get_by_role("status")).to_contain_text("B is clearly ahead")
    page.evaluate("() => (letGo(), new Promise((done) => setTimeout(done, 300)))")
    expect(page.get_by_role("status")).to_contain_text("B is clearly ahead", timeout=1)


def test_the_read_only_page_shows_the_release_and_its_report(page, service):
    page.goto(f"{service.url}/about")
    expect(page.get_by_text("answering from release 9")).to_be_visible()
    expect(page.get_by_text("The data is simulated.")).to_have_count(4)
    page.get_by_role("button", name="Read the full report").first.click()
    expect(page.frame_locator("#report").locator(".main-svg").first).to_be_visible()


def test_schemathesis_finds_no_server_error_and_no_departure_from_the_spec(service, tmp_path):
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        f"{service.url}/docs.json",
        "--seed=1",
    ]
    options = [f"--checks={checks}", "--max-examples=40", f"--header=X-API-Key: {KEY}"]
    done = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Tested: 6" in done.stdout


def test_sigterm_finishes_the_request_in_flight(all_models, tmp_path):
    body = {"body": "\n".join([DRAFT] * (99_000 // (len(DRAFT) + 1)))}
    with bento(SERVICE, tmp_path, HEADSMITH_MODELS=all_models) as server:
        connection = http.client.HTTPConnection(server.url.removeprefix("http://"))
        connection.request(
            "POST", "/key-sentences", json.dumps(body), {"Content-Type": "application/json"}
        )
        post(f"{server.url}/rank", {"headlines": ["Asked later, so the other has been taken in"]})
        server.terminate()
        assert len(json.load(connection.getresponse())["results"]) > 500
        assert server.wait(30) == 0
