"""Secrets that are known by their place: in an address, a header, a command or a file of a known layout."""

from collections.abc import Iterator

from hindsift.text.secrets.names import Secrecy, secrecy_of
from hindsift.text.secrets.rule import SecretRule, Span, compiled
from hindsift.text.secrets.tokens import CUT_OFF
from hindsift.text.secrets.values import is_expression, is_location, is_placeholder, is_random, is_words

# In the patterns below, the last group that matched is the secret.
_ARGUMENT = r"""(?:\\?"([^\n"]{1,300}?)\\?"|'([^\n']{1,300})'|(?!-)([^\s"'`;|\\]{3,300}))"""
_OPTIONS = r"(?:[^\n|;&]|(?<=\\)\n){0,400}?"  # the rest of one command, which may go on over lines
_USER = r"""[ =]?\\?["']?[^\s:"']{0,100}"""
_PASSWORD_AFTER_USER = r"""(?!\d+(?:\s|$))([^\s"'\\]{3,300})"""
_QUOTED = r"""\\?["']([^\n"'\\]{3,300})\\?["']"""
_CREDENTIAL = r"[\w.~+/=-]"
_SIGNED_FIELD = r"(?i)(?:^|[_.-])(?:signature|sig|otp|jwt|(?:j|php|asp)sess(?:ion)?id|sessionid)$"
_ONE_TIME_FIELD = r"(?i)(?:^|[_.-])(?:code|ticket|session|sid|session_id)$"


def _after(cue: str, pattern: str) -> SecretRule:
    """The secret follows the cue."""

    def read(text: str, start: int, end: int) -> Iterator[Span]:
        found = compiled(pattern).match(text, end)
        if found and not is_placeholder(found[found.lastindex or 0]):
            yield found.span(found.lastindex or 0)

    return SecretRule(cue, read)


def _before(cue: str, pattern: str) -> SecretRule:
    """The secret ends at the cue, and begins on its line."""

    def read(text: str, start: int, end: int) -> Iterator[Span]:
        found = compiled(rf"(?:{pattern})\Z").search(text, max(0, start - 200), start)
        if found and not is_placeholder(found[found.lastindex or 0]):
            yield found.span(found.lastindex or 0)

    return SecretRule(cue, read)


def _option(programs: str, flags: str, value: str = rf"[ =]?{_ARGUMENT}") -> SecretRule:
    """A flag that means a password for these programs only."""
    return _after(rf"\b({programs})[ \t]", rf"{_OPTIONS}\s(?:{flags}){value}")


def _read_user_info(text: str, start: int, end: int) -> Iterator[Span]:
    """A password may hold `/` and `@` unescaped, but digits and then a slash are a port."""
    password = r"""[^\s/:"']{0,200}:(?!\d{1,5}(?:[/?#"'\s]|$))"""
    pattern = (
        rf"{password}(?:([^\s/\"]{{1,300}})@|([^\s\"@]{{1,300}})@[\w\[]|([a-z][^\s/…@]{{0,300}}+){CUT_OFF})"
        r"|([\w-]{20,200})@"
    )
    found = compiled(pattern).match(text, end)
    if found and not is_placeholder(found[found.lastindex or 0]):
        yield found.span(found.lastindex or 0)


def _read_field(text: str, start: int, end: int) -> Iterator[Span]:
    """A field of an address's query or fragment."""
    name = text[start:end]
    found = compiled(r"""[^\s&#;"'`<>\\)\]\x80-\U0010ffff]{1,4096}""").match(text, end + 1)
    if not found or is_placeholder(found[0]):
        return
    value, secrecy = found[0], secrecy_of(name)
    if secrecy >= Secrecy.KEY or compiled(_SIGNED_FIELD).search(name):
        is_secret = not is_expression(value, "")
    elif secrecy:
        is_secret = len(value) >= 8 and not is_words(value)
    else:
        is_secret = bool(compiled(_ONE_TIME_FIELD).search(name)) and len(value) >= 16 and not is_words(value)
    if is_secret:
        yield found.span()


def _read_netrc(text: str, start: int, end: int) -> Iterator[Span]:
    entry = r"\S{0,200}\s+(?:(?:login|account|port)\s+\S{1,200}\s+){1,3}password[ \t]+(\S{1,300})"
    if (found := compiled(entry).match(text, end)) and not is_placeholder(found[1]):
        yield found.span(1)


def _read_kubernetes_secret(text: str, start: int, end: int) -> Iterator[Span]:
    """Every value under `data`, whatever its name. `kubectl` prints `data` before `kind`; people write it after."""
    first = max(0, start - 2000)
    first = max(first, text.rfind("\n---", first, start), text.rfind("apiVersion:", first, start))
    last = text.find("\n---", end, end + 4000)
    block = r"(?m)^([ \t]*)(?:data|stringData):[ \t]*\n((?:\1[ \t]+.*\n?)+)"
    for data in compiled(block).finditer(text, first, last if last >= 0 else end + 4000):
        for entry in compiled(r"""(?m)^[ \t]+[\w.-]+: +["']?([^\n"']{4,})""").finditer(text, *data.span(2)):
            if not is_placeholder(entry[1]) and not is_location(entry[1]):
                yield entry.span(1)


def _read_access_key_pair(text: str, start: int, end: int) -> Iterator[Span]:
    """The secret half that follows an AWS key id, as in the console's CSV file."""
    found = compiled(r"(?<![\w+/])[A-Za-z\d+/]{40}(?![\w+/])").search(text, end, end + 120)
    if found and is_random(found[0]):
        yield found.span()


_ADDRESSES = [
    SecretRule(r"(://)[^\s/@]*(?:@|:\D|:\d+[^\d\s/])", _read_user_info),
    SecretRule(r"[?&#;]([A-Za-z][\w.-]*)=", _read_field),
    _before(r"@(?:tcp|unix)\(", r"""[\w.-]:([^\s"':]{1,100})"""),  # Go's MySQL driver
    _after(r"jdbc:oracle:\w+:|\b(?:sqlplus|expdp|impdp) ", r"(?:-\w+ )?\w{1,60}/([^\s@]{3,100})"),
    _after(r"hooks\.slack\.com/\w+/", r"([A-Z\d]{8,}/[\w/-]{16,})"),
    _after(r"/api/webhooks/|/webhookb2/", r"([\w@-]{8,100}/[\w/-]{20,})"),
    _after(r"/(?:webhooks?|hook)/", r"(\d+/[\w-]{20,}|[\da-f-]{32,})"),
    _after(
        r"/(?:reset|reset[-_]password|password[-_]reset|verify|confirm|invite|unsubscribe|magic[-_]link)/",
        r"(?![a-z]+(?:[_-][a-z]+){2})(?=[\w-]{0,60}\d)(\w[\w-]{19,})",
    ),
    _after(r"\d{6}:AA", r"([\w-]{30,})"),  # Telegram's bots
    _after(r"/bot\d{6,}:", r"(?!AA)([\w-]{20,})"),
]
_HEADERS = [
    _after(r"(?i)bearer[ \t]+", rf"(?![A-Za-z][a-z_-]{{1,30}}\b(?![.]\w)|[A-Z_]+\b)({_CREDENTIAL}{{8,}})"),
    _after(
        r"(?i)authorization",
        r"""[\\"'\] ]{0,4}[:=,][\\"' ]{0,4}(?:(?i:basic|token|bot|api-?key|negotiate|ntlm|ssws|key) )?"""
        rf"(?=\S{{0,99}}(?:[\d=]|[a-z][A-Z]{{2}}|[A-Z][a-z][A-Z]))({_CREDENTIAL}{{8,}}+)(?![(\[])",
    ),
    _after(r"(?i)cookie", r"""[\\"']{0,2}[ \t]?[:=,][ \t]?[\\"']{0,2}([\w.-]{1,100}=[^\n"'\\]{6,})"""),
    _after(r"(?i)(?:sess(?:ion)?id|connect\.sid|_session|remember_me)=", r"(?=[\w.%:-]{0,40}\d)([\w.%:+/=-]{16,})"),
]
_COMMANDS = [
    _option(r"mysql\w*|mariadb[\w-]*|7za?|unrar|rar", "-p", _ARGUMENT),
    _option(r"(?:docker|podman|helm registry|oc|az|cf|skopeo|nerdctl) login|mongo\w*|twine|useradd", "-p"),
    _after(r"\bsshpass -p ?", _ARGUMENT),
    _option(r"sqlcmd|bcp|mosquitto_[ps]ub|ipmitool|zip|unzip", "-P"),
    _option(r"redis-cli|valkey-cli", "-a", f" {_ARGUMENT}"),
    _option(r"ldap(?:search|add|modify|delete|whoami)|add-generic-password", "-w", f" {_ARGUMENT}"),
    _option(r"ssh-keygen", "-N|-P", f" {_ARGUMENT}"),
    _option("curl|lftp|etcdctl", "-u|--user|-U|--proxy-user", f"{_USER}[:,]{_PASSWORD_AFTER_USER}"),
    _option("https?|xh", "-a|--auth", f"{_USER}:{_PASSWORD_AFTER_USER}"),
    _option(r"curl", "-b|--cookie", r""" \\?["']?([\w.-]{1,100}=[^\n"'\\]{6,})"""),
    _option(r"smbclient|rpcclient", "-U", f"{_USER}%{_PASSWORD_AFTER_USER}"),
    _option("gh secret set", "-b|--body"),
    _after(r"\bhtpasswd -\w*b\w* ", rf"\S{{1,200}} \S{{1,100}} {_ARGUMENT}"),
    _after(r"-pass(?:in|out)? pass:", _ARGUMENT),
    _after(r"(?i)ConvertTo-SecureString (?:-String )?", _QUOTED),
    _after(r"\brabbitmqctl (?:add_user|change_password) ", rf"\S{{1,100}} {_ARGUMENT}"),
    _before(r"\| *(?:sudo -S|[^\n|]*--password-stdin|passwd --stdin)", rf"echo (?:-n )?{_ARGUMENT} *"),
    _before(r"\| *(?:sudo )?chpasswd", r"""\w:([^\s"']{3,100})["']? *"""),
]
_CODE_AND_FILES = [
    _after(r"(?i)identified (?:with \w+ )?by |(?:with|login|encrypted) password ", _QUOTED),
    _after(r"(?i)(?:create|alter) (?:user|role) ", rf"(?i:[^\n;]{{1,100}}? password ){_QUOTED}"),
    _after(
        r"(?:[Aa]uth ?= ?|BasicAuth|\.login|\.auth|NetworkCredential|PasswordCredentials)\(",
        rf"[^\n,()]{{1,100}}, ?{_QUOTED}",
    ),
    _after(
        r"(?i)(?:seed|recovery) phrase|mnemonic",
        r"""["']?(?: is|[ \t]*[:=])[\s"']{1,4}((?:[a-z]{3,8} ){5,23}[a-z]{3,8})""",
    ),
    _after(r":(?:5432|6432):", r"[\w*-]{1,63}:[\w*.@-]{1,63}:(\S{3,300})"),  # .pgpass
    _after(r"Private-Lines: \d+\s+", r"((?:[A-Za-z\d+/=]{16,}\r?\n)*[A-Za-z\d+/=]{16,})"),  # PuTTY
    SecretRule(r"\bmachine[ \t]+", _read_netrc),
    SecretRule(r"kind: Secret\b", _read_kubernetes_secret),
    SecretRule(r"AKIA[A-Z\d]{16}", _read_access_key_pair),
]


def rules() -> list[SecretRule]:
    return [*_ADDRESSES, *_HEADERS, *_COMMANDS, *_CODE_AND_FILES]
