"""Telling a secret value from a placeholder, a piece of code or a word."""

from hindsift.text.secrets.rule import compiled

_PLACEHOLDERS = (
    r"\$(?:[{(].*|\d|[A-Z_][A-Z\d_]*|[a-z_]+(?:[A-Z][a-z]+)*\d?|env:\w+)[\W]*",  # shell and PHP variables
    r"\$[A-Za-z_]+(?:->|\[).*|\$[A-Z_]{3,}[/:.$-].*",
    r"%(?:[A-Za-z_]+%|[-+#\d.]*[sdvqrwx]|\(\w+\)s)(?:\\n|\W.*)?",  # Windows variables and format strings
    r"#?\{(?:\{.*|[\w.\[\]()!:]*\}.*|[A-Za-z_.\[(]*)",  # templates
    r"<[A-Za-z_ ./|\u4e00-\u9fff-]*(?:>.*)?|\[[A-Za-z_ :-]*(?:\].*)?",
    r"[\W_]*|.{0,12}(?:\*{3,}|•{3,}).{0,6}|(?i:(?:[a-z\d]+[_-]){0,3}x{3,}[x._-]*)|[A-Za-z_-]{0,12}(?:\.\.\.|…)",
    r"(?i:(?:[a-z]+[_-])?(?:your|insert|replace|enter)[_ -][a-z_ -]+|your[a-z]+|[a-z_ -]+[_ -]here)",
    r"(?i:redacted|masked|hidden|placeholder|example|todo|none|null|nil|undefined|true|false|yes|no|n/a|empty|unset)",
    r"(?i:(?:your|the|my)?[_-]?(?:pass(?:word|wd)?|pwd|secret|token|(?:api[_-]?)?key|value|string))",
)
_PLACEHOLDER = "|".join(_PLACEHOLDERS)
_PATH = (
    r"(?:~|\.{0,2}|[A-Za-z]:)(?:[/\\]+[\w.@ -]+)+/?|[\w.-]+(?:/[\w.-]+)*\.(?:pem|key|json|txt|ya?ml|env|go|py|[jt]s|md)"
)
_ADDRESS = r"[a-z][a-z\d+]*://.*|arn:.*"
_EXPRESSION = r"[&*!@(\[]*[A-Za-z_][\w.:>?-]*[(\[{<][\w.,:&*$()\[\]{}<>/=-]*"
_MEMBER = r"[&*!@]?[A-Za-z_]+\d{0,2}(?:(?:\??\.|::|->)[A-Za-z_]+\d?)+!?|[&*][A-Za-z_]+"
_PIECE = r"\d+|[A-Z]?[a-z]+|[A-Z]+"
_LONGEST_PIECES_OF_RANDOM = 3.3  # on average; words are longer than the runs of letters or digits in a key
_SAMPLE = 200


def is_placeholder(value: str) -> bool:
    """Whether the value stands in for a secret: a variable, a template, stars, or words such as `your-key-here`."""
    return bool(compiled(_PLACEHOLDER).fullmatch(value))


def is_location(value: str) -> bool:
    """Whether the value is a path or an address, and so says where a secret is kept."""
    if compiled(_ADDRESS).fullmatch(value):
        return True
    return bool(compiled(_PATH).fullmatch(value)) and not is_random(value)


def is_expression(value: str, rest_of_line: str) -> bool:
    """Whether an unquoted value is a call, an index or a member. A bracket in code closes, or ends its line."""
    if compiled(_MEMBER).fullmatch(value):
        return not is_random(value)
    is_closed = compiled(r"[(\[{,)\]}>]$|[)\]](?:\.[A-Za-z_]+)+$").search(value)
    closes = is_closed or any(bracket in rest_of_line for bracket in ")]}>")
    return bool(closes) and bool(compiled(_EXPRESSION).fullmatch(value))


def is_words(value: str) -> bool:
    """Whether the value is made of words alone, as a name in code or a piece of prose is."""
    return bool(compiled(r"[A-Za-z_ .-]+").fullmatch(value)) and not is_random(value)


def is_random(value: str) -> bool:
    """Whether letters, capitals and digits alternate as they do in a generated key."""
    if compiled(r"(?=.*\d)(?=.*[a-f])[\da-f]{24,}").fullmatch(value[:_SAMPLE]):
        return True
    pieces = compiled(_PIECE).findall(value[:_SAMPLE])
    if len(pieces) < 6:
        return False
    average = sum(map(len, pieces)) / len(pieces)
    numbers = sum(map(str.isdigit, pieces))
    # Without digits to show it, the changes of case must be more frequent.
    return average < _LONGEST_PIECES_OF_RANDOM if numbers >= 2 else average < 2.6 and len(pieces) >= 8


def is_identifier_of_data(value: str) -> bool:
    """Whether the value has the form of a hash, a UUID or an object's id, which is no secret without a name."""
    return bool(compiled(r"[\dA-Fa-f-]+|.*[\da-f]{8}-[\da-f]{4}-.*|sha\d+-.*|[a-z]{2,10}_[\dA-Za-z]+").fullmatch(value))
