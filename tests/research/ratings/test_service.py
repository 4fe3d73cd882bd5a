import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hindsift.errors import InputError, LimitError, NotFoundError, StorageError
from hindsift.research import credibility
from hindsift.research.ratings import Ratings, arrange, service
from hindsift.research.ratings.address import address_of
from hindsift.research.ratings.lists import MOST_REGEXES, parse_list
from hindsift.web import FetchError, Web


@pytest.fixture
def ratings(home):
    return Ratings(home)


@pytest.fixture
def listed(ratings, tmp_path):
    def subscribe(text, level="low", encoding="utf-8"):
        file = tmp_path / f"{level}.txt"
        file.write_bytes(text.encode(encoding))
        return ratings.import_file(file, level)

    return subscribe


def level(url):
    return credibility(url).level


@pytest.mark.parametrize(
    ("choice", "given_level"), [("block", "low"), ("lower", "low"), ("raise", "high"), ("pin", "high")]
)
def test_a_choice_persists_covers_subdomains_and_can_be_undone(ratings, choice, given_level):
    assert level("https://a.site.example/") == "medium"
    ratings.choose("https://www.Site.example/page", choice)
    rating = credibility("https://a.site.example/")
    assert (rating.level, rating.choice, rating.site) == (given_level, choice, "site.example")
    assert level("https://othersite.example/") == "medium"
    ratings.choose("https://a.site.example/", None)
    assert level("https://a.site.example/") == "medium" and ratings.choices() == {}


def test_credibility_follows_the_state_folder(ratings, monkeypatch, tmp_path):
    ratings.choose("python.org", "block")
    assert credibility("https://python.org").choice == "block"
    monkeypatch.setenv("HINDSIFT_HOME", str(tmp_path))
    assert level("https://python.org") == "high"


def test_choices_arrange_results(ratings):
    for site, choice in (("a", "lower"), ("b", "block"), ("g", "raise"), ("h", "pin")):
        ratings.choose(f"{site}.example", choice)
    assert "".join(arrange("abcdefgh", lambda site: ratings.rate(f"{site}.example"))) == "hcgdefa"


def test_processes_do_not_lose_each_others_choices(ratings):
    script = (
        "import sys; from hindsift.research.ratings import Ratings\n"
        "for n in range(15): Ratings().choose(f'{sys.argv[1]}{n}.example', 'block')"
    )
    children = [subprocess.Popen([sys.executable, "-c", script, name]) for name in "abc"]
    assert [child.wait() for child in children] == [0, 0, 0]
    assert len(ratings.choices()) == 45


@pytest.mark.parametrize(("content", "cause"), [('{"version": 2, "choices": 1}', "newer"), ("{", "Correct it")])
def test_an_unusable_file_is_named_and_left_alone(ratings, home, content, cause):
    ratings.choose("a.example", "pin")
    file = home / "ratings" / "ratings.json"
    file.write_text(content)
    with pytest.raises(StorageError, match=cause):
        ratings.choose("b.example", "pin")
    assert file.read_text() == content


@pytest.mark.parametrize(
    ("rule", "covered", "spared"),
    [
        ("*://*.spam.example/*", "https://a.spam.example/x", "https://nospam.example/"),
        ("*://spam.example/*", "http://spam.example", "https://a.spam.example/"),
        ("*://*.site.example/ann/*", "https://site.example/ann/1", "https://site.example/anna/1"),
        ("*://site.example/p?id=1*", "https://site.example/p?id=12", "https://site.example/pxid=1"),
        ("*://*/*/scraped/*", "https://a.example/x/scraped/1", "https://a.example/scraped"),
        ("*://*.top/*", "https://a.top/", "https://top.example/"),
        (r"/^https?:\/\/SPAM\d+\.example\//i", "https://spam12.example/", "https://spam.example/"),
        ("/a#b|spam/ # why", "https://spam.example/", "https://ham.example/"),
        ("*://*.spam.example/*\n@*://ok.spam.example/*", "https://spam.example", "https://ok.spam.example"),
        ("spam.example # why", "https://www.spam.example/", "https://spam.example.org/"),
        ("WWW.Spam.Example.", "https://a.spam.example/", "https://example/"),
        ("https://spam.example/", "http://spam.example/x", "https://ham.example/"),
        ("site.example/news", "https://site.example/news/1", "https://site.example/newsletter"),
        ("0.0.0.0 a.example spam.example\n127.0.0.1 localhost", "https://spam.example/", "http://localhost/"),
        ("! ads\n||spam.example^", "https://spam.example/", "https://ham.example/"),
        ('domain,note\n"spam.example","copies"', "https://spam.example/", "https://ham.example/"),
        ("spam.example,copies ham.example,ham.example", "https://spam.example/", "https://ham.example/"),
        ("copies\tspam.example", "https://spam.example/", "https://ham.example/"),
        ("Not from ham.example\n1. spam.example", "https://spam.example/", "https://ham.example/"),
        ("a.example, spam.example", "https://spam.example/", "https://ham.example/"),
        ("spam.example  copies answers", "https://spam.example/", "https://ham.example/"),
        ("ｓｐａｍ．example", "https://spam.example/", "https://ham.example/"),
        ("垃圾.中国", "https://" + "垃圾.中国".encode("idna").decode(), "https://好.中国"),
    ],
)
def test_list_formats(listed, rule, covered, spared):
    listed(rule)
    assert (level(covered), level(spared)) == ("low", "medium")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_lists_read_the_same_however_they_were_saved(listed, encoding, newline):
    lines = ["---", "name: Copies", "---", "# 垃圾网站", "", "  spam.example\t", "title/spam/", "/(?=x)/"]
    subscription = listed(newline.join(lines), encoding=encoding)
    assert (subscription.name, subscription.rules, subscription.skipped) == ("Copies", 1, 2)
    assert "Copies" in credibility("https://spam.example").reason


@pytest.mark.timeout(20)
def test_a_pattern_that_would_backtrack_forever_does_not_hang(listed):
    listed("/(a+)+b$/\n/((a{1000}){1000}){1000}/\n*://*/" + "*a" * 40 + "b")
    assert level("https://site.example/" + "a" * 2000) == "medium"


def test_what_wins(ratings, listed):
    listed("stackoverflow.com\narxiv.org\nwikipedia.org\npython.org\nforbes.com\nboth.example\n*://github.com/spam/*")
    listed("both.example\ngood.both.example\nmit.edu\nbaidu.com\nmine.example", "high")
    ratings.choose("mine.example", "lower")
    expected = {
        "stackoverflow.com/q/1": "medium",
        "arxiv.org/abs/1": "medium",
        "en.wikipedia.org": "medium",
        "docs.python.org": "high",
        "forbes.com": "low",
        "github.com/spam/x": "low",
        "both.example": "low",
        "good.both.example": "high",
        "mit.edu/~ann": "low",
        "tieba.baidu.com": "low",
        "mine.example": "low",
    }
    assert {url: level(url) for url in expected} == expected


async def test_a_list_by_url_is_refreshed_kept_on_failure_and_removed(ratings, server, settings, home):
    source = f"{server.url}/list.txt"
    async with Web(settings) as web:
        server.routes["/list.txt"] = "a.example"
        await ratings.subscribe(source, "high", fetch=web.fetch_text)
        assert level("a.example") == "high"
        server.routes["/list.txt"] = "b.example"
        await ratings.refresh(source, fetch=web.fetch_text)
        del server.routes["/list.txt"]
        with pytest.raises(FetchError):
            await ratings.refresh(source, fetch=web.fetch_text)
    assert (level("a.example"), level("b.example"), len(ratings.lists())) == ("medium", "high", 1)
    ratings.unsubscribe(source)
    assert level("b.example") == "medium" and not list(home.glob("ratings/list-*"))
    with pytest.raises(NotFoundError):
        ratings.unsubscribe(source)


def test_bad_lists_are_refused_with_the_cause(ratings, listed, tmp_path, monkeypatch):
    for text, cause in (("", "No sites"), ("just words", "No sites"), ("<!DOCTYPE html>\na.example", "web page")):
        with pytest.raises(InputError, match=cause):
            listed(text)
    with pytest.raises(InputError, match="Cannot read"):
        ratings.import_file(tmp_path / "absent.txt")
    with pytest.raises(LimitError):
        listed("\n".join(f"/a{n}/" for n in range(MOST_REGEXES + 1)))
    monkeypatch.setattr(service, "LARGEST_LIST_MB", 1)
    with pytest.raises(LimitError, match="1 MB"):
        listed("a.example\n" * 110_000)
    assert ratings.lists() == []


_FRAGMENTS = [
    "*",
    "://",
    "/",
    ".",
    "a",
    "b.example",
    "@",
    "(",
    ")",
    "[",
    "\\",
    "\\Q",
    "|",
    "\n",
    " ",
    ",",
    ":",
    "\ud800",
]


@given(st.lists(st.sampled_from(_FRAGMENTS) | st.text(max_size=2), max_size=25).map("".join))
def test_no_line_spoils_the_rest_of_a_list(noise):
    sites = parse_list(f"/spam/\n{noise}\n/copy/")
    assert sites.listed.match(address_of("https://spam.example/")) and sites.listed.match(address_of("copy.example"))
