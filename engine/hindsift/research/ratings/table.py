"""Our own rules: the sites named in `hindsift_resources/sites`, and what a suffix, subdomain or path implies."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from publicsuffixlist import PublicSuffixList

from hindsift.research.ratings.address import Address
from hindsift.research.ratings.kinds import KINDS
from hindsift_resources import resource

_GOVERNMENT = re.compile(
    r"(?:^|\.)(?:gov|mil|int|(?:gov|gouv|gob|govt|gub|mil)\.\w\w|go\.(?:jp|kr|id|th|ke|tz|ug|cr))$"
)
# Anyone may register under edu.pl, edu.vn and a few others.
_ACADEMIC = re.compile(r"(?:^|\.)(?:edu|edu\.(?!pl|vn|io|gd|ws|vc|me|ky|gl|st|ac)\w\w|ac\.(?!me|vn|mu)\w\w)$")
_FORUM_LABELS = frozenset(
    {
        *("forum", "forums", "community", "communities", "discuss", "discussion", "discussions", "discourse", "bbs"),
        *("answers", "ask", "lists", "mail", "groups", "users", "internals", "social", "techcommunity", "club"),
        *("bugs", "bugzilla", "issues", "gitlab", "devforum", "talk", "mailarchive", "lore", "wiki"),
    }
)
_FORUM_PATH = re.compile(r"/(?:[a-z]{2}(?:-[a-z]{2,4})?/)?(?:forums?|answers|discussions?|message-id)/")
_PERSONAL_LABELS = frozenset(
    {"people", "personal", "homepage", "homepages", "homes", "users", "student", "students", "mypage", "myweb"}
)
_CAMPUS_LABELS = frozenset(
    {
        *("online", "admissions", "catalog", "courses", "canvas", "moodle", "libguides", "guides", "pressbooks"),
        *("repository", "dspace", "digitalcommons", "scholarworks", "etd", "theses", "alumni", "careers"),
    }
)
_CAMPUS_PATH = re.compile(r"/(?:students?|admissions?|handle|bitstream|blogs?)/")
_PACKAGE_LABELS = frozenset({"hub", "aur", "plugins", "registry", "hackage"})
_BLOG_LABELS = frozenset({"blog", "blogs", "opinion", "sites"})
_OPINION_PATH = re.compile(r"/(?:opinions?|commentisfree|op-eds?|blogs?|columnists?|letters|editorials?)/")
_PAID_PATH = re.compile(r"/(?:sponsored|sponsored-content|paid-?post|partner-?content|advertorial|brandstudio)/")
_SHOP_PATH = re.compile(r"/(?:shop/|collections/[^/]+/products/)")
_RELEASE_PATH = re.compile(r"/(?:press-?releases?|newswire|prnewswire)/")
_COURSEWORK_PATH = re.compile(r"/(?:free-essays?|essay-(?:examples?|samples?)|homework-help|flash-?cards)/")
_BLOG_NAME = re.compile(r"blogs?$|^(?:myblog|blogof)|musings|ramblings")
_POST_PATH = re.compile(r"/(?:[a-z]{2}/)?(?:blog|posts?|til|notes|archives|(?:19|20)\d\d/\d\d?)/")
_PERSONAL_PAGES = (".github.io", ".gitlab.io", ".gitee.io", ".codeberg.page")
_PERSONAL_ENDINGS = frozenset({"me", "name", "im", "xyz", "top", "site", "page", "space", "moe", "ink"})
_CONTRIBUTED_PATH = re.compile(r"/[^/]+/[^/]+/(?:issues|pulls?|discussions|wiki|commits?)/")


class Rule(NamedTuple):
    kind: str
    domain: str
    path: str = "/"
    name: str = ""


def written_rules() -> Iterator[Rule]:
    """Each file has `[kind]` headings over lines of `domain` or `domain/path`, which may open with `Name:`."""
    for file in sorted(resource("sites").glob("*.txt")):
        kind = ""
        for line in file.read_text("utf-8").splitlines():
            if line.startswith("["):
                kind = line.strip("[]")
            elif not line.startswith("#"):
                name, _, entries = line.rpartition(": ")
                for entry in entries.split():
                    domain, _, path = entry.partition("/")
                    yield Rule(kind, domain, f"/{path}/" if path else "/", name)


class SiteTable:
    def __init__(self) -> None:
        # Encoding the list's few non-ASCII suffixes would take longer than all the rest, and no rule lies under one.
        self._suffixes = PublicSuffixList(accept_encoded_idn=False)
        self._registries = PublicSuffixList(accept_encoded_idn=False, only_icann=True)
        self._rules: dict[str, list[Rule]] = defaultdict(list)
        for rule in sorted(written_rules(), key=lambda rule: -len(rule.path)):
            self._rules[rule.domain].append(rule)

    def rule_for(self, address: Address) -> Rule:
        suffix = self._suffixes.publicsuffix(address.site) or address.site
        rule = self._named(address, suffix) or self._by_suffix(address, suffix)
        if rule.kind in ("unknown", "hosted") and _is_personal_blog(rule, address):
            return Rule("personal", address.site, address.path)
        if rule.kind == "unknown":
            return _by_purpose(rule, address)
        return _within_site(rule, address) if KINDS[rule.kind].level == "high" else rule

    def _named(self, address: Address, suffix: str) -> Rule | None:
        for domain in address.domains:
            for rule in self._rules.get(domain, ()):
                # Trust in a company does not pass to those who rent a name under its domain.
                rented = rule.kind == "documentation" and len(domain) <= len(suffix) and address.site != domain
                if address.path.startswith(rule.path) and not rented:
                    return rule
        return None

    def _by_suffix(self, address: Address, suffix: str) -> Rule:
        registry = self._registries.publicsuffix(address.site) or address.site
        owner = self._registries.privatesuffix(address.site) or address.site
        if _GOVERNMENT.search(registry):
            return Rule("government", owner)
        if _ACADEMIC.search(registry):
            return Rule("academic", owner)
        return Rule("hosted", suffix) if suffix not in (registry, address.site) else Rule("unknown", address.site)


def _is_personal_blog(rule: Rule, address: Address) -> bool:
    """A post alone is no sign, since companies and newspapers have posts too."""
    name, _, ending = address.site.rpartition(".")
    if address.path.startswith("/~") or ending == "blog" or _BLOG_NAME.search(name.rpartition(".")[2]):
        return True
    is_post = address.site.startswith("blog.") or bool(_POST_PATH.match(address.path))
    return is_post and (
        address.host.endswith(_PERSONAL_PAGES) or (rule.kind == "unknown" and ending in _PERSONAL_ENDINGS)
    )


def _by_purpose(rule: Rule, address: Address) -> Rule:
    """An address can lower an unknown site, but never raise it: anyone may choose one."""
    if _SHOP_PATH.match(address.path):
        return Rule("promotion", address.site, address.path)
    return Rule("farm", address.site, address.path) if _COURSEWORK_PATH.match(address.path) else rule


def _within_site(rule: Rule, address: Address) -> Rule:
    """The corners of a trusted site that its owner does not vouch for."""
    labels = address.host.removesuffix(rule.domain).split(".")
    if address.path.startswith("/~") or (rule.kind == "academic" and not _PERSONAL_LABELS.isdisjoint(labels)):
        kind = "personal"
    elif (
        not _FORUM_LABELS.isdisjoint(labels)
        or _FORUM_PATH.match(address.path)
        or (rule.domain == "github.com" and _CONTRIBUTED_PATH.match(address.path))
    ):
        kind = "community"
    elif rule.kind == "documentation" and not _PACKAGE_LABELS.isdisjoint(labels):
        kind = "code"
    elif _SHOP_PATH.match(address.path) or (
        rule.kind == "media" and (_PAID_PATH.search(address.path) or _RELEASE_PATH.search(address.path))
    ):
        kind = "promotion"
    elif rule.kind == "academic" and (not _CAMPUS_LABELS.isdisjoint(labels) or _CAMPUS_PATH.search(address.path)):
        kind = "campus"
    elif rule.kind in ("media", "academic", "journal", "institution", "reference") and (
        not _BLOG_LABELS.isdisjoint(labels) or _OPINION_PATH.search(address.path)
    ):
        kind = "opinion"
    else:
        return rule
    return Rule(kind, address.site, address.path)


@cache
def table() -> SiteTable:
    return SiteTable()
