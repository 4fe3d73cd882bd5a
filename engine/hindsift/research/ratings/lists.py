"""Public lists of sites: uBlacklist rules, plain domains and hosts files, in any mixture."""

import re
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import takewhile
from typing import Any

import msgspec

from hindsift.errors import InputError, LimitError
from hindsift.i18n import tr
from hindsift.research.ratings.address import Address, address_of

MOST_REGEXES = 5000
_LONGEST_LINE = 2000
_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n(.{0,5000}?)\n---[ \t]*(?:\n|$)", re.DOTALL)
_MATCH_PATTERN = re.compile(r"(\*|https?)://(\*|\*\.[^/*\s]+|[^/*\s]+)(/\S*)?")
_REGEX = re.compile(r"(?:u(?:rl)?\s*(?:=~)?\s*)?/(.+)/([imsu]*)")
_HOSTS_LINE = re.compile(r"(?:0\.0\.0\.0|127\.0\.0\.1|::1?)\s+(.*)")
_DOMAIN = re.compile(r"(?:[\w-]+\.)+(?:[a-z]{2,}|xn--[\w-]+)|\d+(?:\.\d+){3}")
_LIST_MARK = re.compile(r"^(?:[-*•]|\d+[.)]?)\s")
_QUOTES = "\"'“”‘’"


class Patterns(msgspec.Struct, dict=True, omit_defaults=True):
    """`sites` maps a domain, with its subdomains, to globs over a page's path. `hosts` leaves subdomains out."""

    sites: dict[str, list[str]] = msgspec.field(default_factory=dict)
    hosts: dict[str, list[str]] = msgspec.field(default_factory=dict)
    regexes: list[str] = msgspec.field(default_factory=list)

    def match(self, address: Address) -> tuple[int, bool] | None:
        """How closely a pattern names the address: the length of its domain, and whether it names a path."""
        for domain in (*address.domains, "*"):
            globs = self.sites.get(domain, []) + (self.hosts.get(domain, []) if domain == address.host else [])
            if matched := [glob for glob in globs if glob == "/*" or fnmatchcase(address.target.lower(), glob)]:
                return len(domain), matched != ["/*"]
        url = f"{address.scheme}://{address.host}{address.target}".encode(errors="replace")
        return (0, False) if self.regexes and self.any_regex.search(url) else None

    @cached_property
    def any_regex(self) -> Any:
        return _compiled("|".join(self.regexes), megabytes=64)


class SiteList(msgspec.Struct):
    name: str = ""
    listed: Patterns = msgspec.field(default_factory=Patterns)
    excepted: Patterns = msgspec.field(default_factory=Patterns)
    rules: int = 0
    skipped: int = 0

    def match(self, address: Address) -> tuple[int, bool] | None:
        found = self.listed.match(address)
        return found if found and not self.excepted.match(address) else None


def parse_list(text: str) -> SiteList:
    text = "\n".join(text.lstrip("\ufeff").splitlines())
    if re.match(r"\s*+<(?:!doctype|html|head|body)", text, re.IGNORECASE):
        raise InputError(tr("This is a web page, not a list of sites. Use the address of the raw file."))
    found = SiteList()
    if front := _FRONT_MATTER.match(text):
        name = re.search(r"^name:(.*)", front[1], re.MULTILINE)
        found.name, text = name[1].strip().strip(_QUOTES)[:80] if name else "", text[front.end() :]
    for line in map(str.strip, text.split("\n")):
        if line and not line.startswith(("#", "!", ";", "//")):
            understood = len(line) <= _LONGEST_LINE and _add_line(found, line)
            found.rules += understood
            found.skipped += not understood
            if max(len(found.listed.regexes), len(found.excepted.regexes)) > MOST_REGEXES:
                break
    if not found.rules:
        raise InputError(tr("No sites were found. Expected one domain, uBlacklist rule or hosts entry on each line."))
    for patterns in (found.listed, found.excepted):
        if len(patterns.regexes) > MOST_REGEXES or (patterns.regexes and not patterns.any_regex):
            raise LimitError(
                tr("The list's regular expressions are too large, or more than {most}.", most=MOST_REGEXES)
            )
    return found


def _add_line(found: SiteList, line: str) -> bool:
    line = re.split(r"\s#", line, maxsplit=1)[0].strip()
    # uBlacklist's `@` unblocks and `@1` highlights; either way the list does not mean to lower the site.
    exception = re.match(r"@@|@(?:\d+\s*(?=[*/]|https?:)|\d+\s+)?", line)
    patterns, rule = (found.excepted, line[exception.end() :].strip()) if exception else (found.listed, line)
    if expression := _REGEX.fullmatch(rule):
        return _add_regex(patterns, *expression.groups())
    if hosts := _HOSTS_LINE.fullmatch(rule):
        names = [name for name in hosts[1].split() if not name.startswith(("localhost", "0.0.0.0"))]
        return sum(_add_site(patterns, name) for name in names) > 0
    if "@if" in rule or "##" in rule or " & " in rule:
        return False
    # A typed line may hold several sites. A spreadsheet's row has its site in any column, and notes in the others.
    added = False
    for cell in filter(None, re.split(r"[,;\t，；、]", rule)):
        words = _LIST_MARK.sub("", cell.strip().strip(_QUOTES)).split()
        sites = list(takewhile(lambda word: _add_pattern(patterns, word) or _add_site(patterns, word), words))
        if added and len(sites) < len(words):
            break
        added |= bool(sites)
    return added


def _add_pattern(patterns: Patterns, rule: str) -> bool:
    found = _MATCH_PATTERN.fullmatch(rule.lower())
    if not found or "*" not in rule:
        return False
    _, host, path = found.groups()
    glob = _escaped(path or "/*")
    if host == "*":
        return glob != "/*" and _add(patterns.sites, host, glob)
    address = address_of(host.removeprefix("*."))
    return bool(address and _add(patterns.sites if host.startswith("*.") else patterns.hosts, address.host, glob))


def _add_site(patterns: Patterns, rule: str) -> bool:
    rule = re.sub(r"^(?:\|\||\*?\.)|\^(?:\$(?:all|doc|document))?$", "", rule)
    address = None if "@" in rule.partition("/")[0] else address_of(rule.rstrip("*"))
    if not address or not _DOMAIN.fullmatch(address.host):
        return False
    path = _escaped(address.target.lower().rstrip("/"))
    # A path names a section: `/news` covers `/news/today`, and not `/newsletter`.
    for glob in (path, path + "[/?&]*") if path else ("/*",):
        _add(patterns.sites, address.site, glob)
    return True


def _add(globs_by_domain: dict[str, list[str]], domain: str, glob: str) -> bool:
    globs = globs_by_domain.setdefault(domain, [])
    if glob != "/*" or globs[:1] != [glob]:
        globs.insert(0 if glob == "/*" else len(globs), glob)
    return True


def _escaped(path: str) -> str:
    """Only `*` is special in a match pattern."""
    return re.sub(r"[\[?]", r"[\g<0>]", path)


def _add_regex(patterns: Patterns, source: str, flags: str) -> bool:
    source = re.sub(r"\\u([0-9a-fA-F]{4})", r"\\x{\1}", source)
    group = f"(?{'i' * ('i' in flags)}:{source})"
    if usable := bool(_compiled(source, megabytes=1) and _compiled(group, megabytes=1)):
        patterns.regexes.append(group)
    return usable


def _compiled(source: str, megabytes: int) -> Any:
    """RE2 matches in linear time, so no list can hang a search. None for what it refuses, such as look-around."""
    import re2

    options = re2.Options()
    options.log_errors, options.never_capture, options.max_mem = False, True, megabytes << 20
    try:
        return re2.compile(source.encode(errors="replace"), options)
    except re2.error:
        return None
