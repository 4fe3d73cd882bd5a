"""Settings of research."""

from typing import Any

from hindsift.i18n import phrase
from hindsift.settings.store import Setting
from hindsift.web.providers.base import clean_address

REWRITE = Setting(
    "research.rewrite",
    True,
    phrase("Add words from the conversation"),
    phrase("Only when you choose a session as context. The words are shown before they are sent."),
)
CONTEXT_MESSAGES = Setting("research.context_messages", 8, phrase("Messages taken as context"), bounds=(1, 50))
RERANK = Setting("research.rerank", True, phrase("Rerank results by query and context"))
BADGES = Setting("research.badges", True, phrase("Show credibility badges"))
BRIEF_PAGES = Setting("research.brief_pages", 5, phrase("Pages in a brief"), bounds=(1, 20))
MOST_CLAIMS = Setting("research.most_claims", 10, phrase("Most claims in one check"), bounds=(1, 100))
EXCERPTS = Setting(
    "research.excerpts",
    0,
    phrase("Top pages fetched for excerpts"),
    phrase("In a deep search. 0 fetches none."),
    bounds=(0, 20),
)
EXCERPT_LENGTH = Setting("research.excerpt_length", 3000, phrase("Characters in an excerpt"), bounds=(200, 20000))
PRIVATE = Setting(
    "research.private", False, phrase("Private mode"), phrase("Searches, pages, briefs and checks are not saved.")
)
JUDGE_ENABLED = Setting(
    "judge.enabled",
    False,
    phrase("Let my language model judge claims"),
    phrase(
        "Each check then sends the claim and up to eight passages of the cited page, with their section names, "
        "to the address below. Secrets are masked first. Nothing else of the session is sent."
    ),
)
JUDGE_ADDRESS = Setting(
    "judge.base_url",
    "",
    phrase("Address"),
    phrase("Any OpenAI-compatible endpoint, such as https://api.deepseek.com or http://localhost:11434/v1."),
    clean=lambda text: clean_address(text).removesuffix("/chat/completions"),
)
JUDGE_MODEL = Setting("judge.model", "", phrase("Model"), phrase("As the endpoint names it."), clean=str.strip)
JUDGE_SECONDS = Setting("judge.seconds", 30, phrase("Seconds to wait for a verdict"), bounds=(1, 600))

SETTINGS: tuple[Setting[Any], ...] = (
    REWRITE,
    CONTEXT_MESSAGES,
    RERANK,
    BADGES,
    BRIEF_PAGES,
    MOST_CLAIMS,
    EXCERPTS,
    EXCERPT_LENGTH,
    PRIVATE,
    JUDGE_ENABLED,
    JUDGE_ADDRESS,
    JUDGE_MODEL,
    JUDGE_SECONDS,
)
