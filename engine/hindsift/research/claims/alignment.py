"""Which words of a sentence say what each word of a claim says."""

from hindsift.research.claims.statements import Statement, Token

_SHARED_ROOT = 5
_MOST_OCCURRENCES = 12
_LOOSE = 0.8
_LONE_CHARACTER = 0.7


class Alignment:
    def __init__(self, claim: Statement, sentence: Statement) -> None:
        self.claim, self.sentence = claim, sentence
        self.matches: dict[Token, list[Token]] = {}
        self.credit: dict[Token, float] = {}
        for token in claim.content:
            self._match(token)
        self._match_compounds()
        self._match_initials(claim, sentence)
        for token in self.matches:
            if token.is_character and not (self.continues(token, -1) or self.continues(token, 1)):
                self.credit[token] = _LONE_CHARACTER
        self.used = {other for others in self.matches.values() for other in others}

    def continues(self, token: Token, step: int) -> bool:
        """Whether the word has the same neighbour in both."""
        neighbour = self.claim.beside(token, step)
        return neighbour is not None and any(
            self.sentence.beside(other, step) in self.matches.get(neighbour, ())
            for other in self.matches.get(token, ())
        )

    def _match(self, token: Token) -> None:
        if token.quantity:
            self._record(token, [other for other in self.sentence.figures if self._same_figure(token, other)], 1)
        elif token.key in self.sentence.by_key:
            self._record(token, self.sentence.by_key[token.key], 1)
        elif len(token.key) >= _SHARED_ROOT:
            self._record(token, [other for other in self.sentence.content if _share_root(token, other)], _LOOSE)

    def _same_figure(self, token: Token, other: Token) -> bool:
        assert token.quantity and other.quantity
        if not token.quantity.follows_from(other.quantity):
            return False
        # "15 people" is not "15%", though "timeout=30" may be "30 seconds".
        return {token.quantity.dimension, other.quantity.dimension} != {"", "percent"}

    def _match_compounds(self) -> None:
        """ "File name" and "filename"."""
        claimed = {token.text.lower(): token for token in self.claim.content}
        stated = {token.text.lower(): token for token in self.sentence.content}
        for first, second in zip(self.claim.tokens, self.claim.tokens[1:], strict=False):
            if whole := stated.get((first.text + second.text).lower()):
                for part in (first, second):
                    self._record(part, [whole], 1)
        for first, second in zip(self.sentence.tokens, self.sentence.tokens[1:], strict=False):
            if whole := claimed.get((first.text + second.text).lower()):
                self._record(whole, [first, second], 1)

    def _match_initials(self, claim: Statement, sentence: Statement) -> None:
        for short, spelled in _abbreviations(claim, sentence):
            self._record(short, spelled, 1)
        for short, spelled in _abbreviations(sentence, claim):
            for token in spelled:
                self._record(token, [short], 1)

    def _record(self, token: Token, others: list[Token], credit: float) -> None:
        if others and token.weight and token not in self.matches:
            self.matches[token], self.credit[token] = others[:_MOST_OCCURRENCES], credit


def _share_root(token: Token, other: Token) -> bool:
    """America and American, but not Austria and Australia."""
    if token.key[:_SHARED_ROOT] != other.key[:_SHARED_ROOT] or other.quantity:
        return False
    shorter, longer = sorted((len(token.key), len(other.key)))
    return token.key[: shorter - 1] == other.key[: shorter - 1] and longer - shorter <= 4


def _abbreviations(short: Statement, spelled: Statement) -> list[tuple[Token, list[Token]]]:
    capitals = [token for token in short.content if token.text.isupper() and len(token.text) > 1]
    if not capitals:
        return []
    initials = "".join(
        token.text[0].upper() if token.is_name or len(token.text) > 3 else " " for token in spelled.content
    )
    return [
        (token, spelled.content[at : at + len(token.text)])
        for token in capitals
        if len(initials) == len(spelled.content)
        and (at := initials.find(token.text)) >= 0
        and (len(token.text) > 2 or spelled.content[at].is_name)
    ]
