"""Which names hold secrets, and how surely."""

from enum import IntEnum
from functools import cache, lru_cache

from hindsift.text.secrets.rule import compiled, table_rows


class Secrecy(IntEnum):
    NONE = 0
    POSSIBLE = 1  # `key`, `signature`: only a random value is a secret
    KEY = 2  # `api_key`, `client_secret`: any value of some length
    PASSWORD = 3  # any value


_PASSWORDS = ("password", "passwd", "passphrase", "passcode")  # also as the end of a word, as in PGPASSWORD
_SHORT_PASSWORDS = ("pass", "pwd", "pw", "pswd", "sshpass", "requirepass", "masterauth", "storepass", "keypass", "psk")
_KEYS = ("secret", "token", "apikey", "accesskey", "secretkey", "privatekey", "appkey", "authkey", "credential")
_POSSIBLE = ("key", "auth", "authorization", "creds", "salt", "pepper", "hmac", "jwt", "pat", "sk")
# The word before `key` that makes it a secret.
_SECRET_KEYS = frozenset(
    "api access secret private signing sign encryption encrypt license licence master account app client auth admin "  # noqa: SIM905
    "subscription shared preshared service deploy consumer hmac jwt aes webhook role write".split()
)
# The word before a name that makes it something else.
_OTHER_KEYS = frozenset(
    "public pub publishable primary foreign sort cache partition idempotency object storage row hash map group meta "  # noqa: SIM905
    "metadata trailer context config next page continuation cancellation max min num total input output eos bos pad "
    "unk sep cls mask start end first last second one single multi render should will must to all has is use no "
    "show hide forgot require".split()
)
_SUFFIXES = frozenset(
    "prod production dev development test staging live local base value string str data raw plain hex b old new "  # noqa: SIM905
    "id v".split()
)
_WORD = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+"


@cache
def services() -> tuple[str, ...]:
    return tuple(name for row in table_rows("services.txt") for name in row)


def name_endings() -> tuple[str, ...]:
    """Every name that may hold a secret contains one of these."""
    return (*_PASSWORDS, *_SHORT_PASSWORDS, *_KEYS, *_POSSIBLE, *services())


@lru_cache(maxsize=4096)
def secrecy_of(name: str) -> Secrecy:
    """For a variable, field, header or flag in any spelling: `DB_PASSWORD`, `apiKey`, `--client-secret`."""
    words = [word.lower() for word in compiled(_WORD).findall(name)]
    while len(words) > 1 and words[-1] in _SUFFIXES:
        if words.pop() == "id":  # it names a key without being one
            return Secrecy.NONE
    if not words:
        return Secrecy.NONE
    last, before = words[-1], words[-2] if len(words) > 1 else ""
    if last.endswith(_PASSWORDS):
        return Secrecy.PASSWORD if before not in ("has", "is", "use", "no", "show", "forgot") else Secrecy.NONE
    if before in _OTHER_KEYS:
        return Secrecy.NONE
    if last in _SHORT_PASSWORDS or last.endswith(("dbpass", "rootpw", "bindpw")):
        return Secrecy.PASSWORD
    if last.removesuffix("s").endswith(_KEYS):
        return Secrecy.POSSIBLE if last.endswith("s") else Secrecy.KEY
    if last == "key" and before in _SECRET_KEYS:
        return Secrecy.KEY
    return Secrecy.POSSIBLE if last in (*_POSSIBLE, "keys") or last in services() else Secrecy.NONE


def is_secret_name(name: str) -> bool:
    """For a name whose value is not known yet, where a bare `key` counts too."""
    secrecy = secrecy_of(name)
    return secrecy >= Secrecy.KEY or (bool(secrecy) and name.lower().endswith(("key", "authorization", "_pat")))
