"""Short forms of a result's facts."""

import re
from collections.abc import Mapping, Sequence
from urllib.parse import unquote, urlsplit

from PySide6.QtCore import QDate, QLocale, Qt

from hindsift.i18n import tr
from hindsift.settings.store import Settings
from hindsift.text.urls import site_of
from hindsift.text.words import HAN, STOPWORDS, words


def breadcrumb(url: str) -> str:
    steps = [step for step in unquote(urlsplit(url).path).split("/") if step][:4]
    return " › ".join([site_of(url), *("".join(filter(str.isprintable, step)) for step in steps)])


def found_by(providers: Sequence[str], labels: Mapping[str, str]) -> str:
    if len(providers) > 2:
        first = labels.get(providers[0], providers[0])
        return tr("{first} and {count} more agree", first=first, count=len(providers) - 1)
    return " + ".join(labels.get(name, name) for name in providers)


def month_of(published: str) -> str:
    # The pattern is a Qt date format, which each translation gives in its own order.
    return QLocale().toString(QDate.fromString(published, Qt.DateFormat.ISODate), tr("MMM yyyy"))


def cited_in(sessions: int) -> str:
    return tr("cited in 1 session") if sessions == 1 else tr("cited in {count} sessions", count=sessions)


def term_pattern(query: str) -> re.Pattern[str]:
    """Finds the query's words: Latin ones from their start, Chinese ones anywhere."""
    terms = sorted(set(words(query)) - STOPWORDS, key=len, reverse=True)
    choices = [term if re.match(f"[{HAN}]", term) else rf"(?<![a-z0-9]){re.escape(term)}s?(?![a-z])" for term in terms]
    return re.compile(f"(?=({'|'.join(choices)}))" if choices else "(?!)", re.IGNORECASE)


def provider_labels(settings: Settings) -> dict[str, str]:
    from hindsift.web import providers_of

    return {provider.name: provider.label for provider in providers_of(settings)}
