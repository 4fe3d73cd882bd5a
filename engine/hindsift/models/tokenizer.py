"""A model's tokenizer: converted once from the published `tokenizer.json`, then run by SentencePiece.

All our models use SentencePiece vocabularies. Its own library holds one in a fifth of the memory that Hugging Face's
takes, and loads it sooner.
"""

import base64
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sentencepiece import SentencePieceProcessor

_LONGEST_TOKEN = 16  # characters


def convert_tokenizer(published: Path, vocabulary: Path, template: Path) -> None:
    """Write a SentencePiece model with the published ids, and the special tokens that go around one text or two."""
    from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

    source = json.loads(published.read_bytes())
    model = ModelProto()
    kinds = {token["id"]: ModelProto.SentencePiece.CONTROL for token in source["added_tokens"] if token["special"]}
    kinds[source["model"]["unk_id"]] = ModelProto.SentencePiece.UNKNOWN
    for number, (piece, score) in enumerate(source["model"]["vocab"]):
        model.pieces.add(piece=piece, score=score, type=kinds.get(number))
    for step in source["normalizer"].get("normalizers", [source["normalizer"]]):
        if step["type"] == "Precompiled":
            model.normalizer_spec.precompiled_charsmap = base64.b64decode(step["precompiled_charsmap"])
    vocabulary.write_bytes(model.SerializeToString())
    templates = [_template(source["post_processor"], kind) for kind in ("single", "pair")]
    template.write_text(json.dumps(templates), "utf-8")


def _template(processor: dict[str, Any], kind: str) -> list[int | None]:
    """Ids of special tokens, with None where a text goes."""
    special = processor["special_tokens"]
    return [
        special[item["SpecialToken"]["id"]]["ids"][0] if "SpecialToken" in item else None for item in processor[kind]
    ]


class Tokenizer:
    def __init__(self, vocabulary: bytes, template: bytes) -> None:
        self._pieces = SentencePieceProcessor(model_proto=vocabulary)
        self._templates: list[list[int | None]] = json.loads(template)

    def encode(self, texts: Sequence[str], max_tokens: int) -> list[int]:
        """The ids of one text or a pair, special tokens included. The longer text of a pair is cut first."""
        template = self._templates[len(texts) - 1]
        room = max(0, max_tokens - len(template) + len(texts))
        # JSON can carry lone surrogates, which have no UTF-8.
        ids = [self._pieces.encode(text[: room * _LONGEST_TOKEN].encode(errors="replace")) for text in texts]
        for done, shortest in enumerate(sorted(ids, key=len)):
            del shortest[room // (len(ids) - done) :]
            room -= len(shortest)
        remaining = iter(ids)
        return [token for special in template for token in (next(remaining) if special is None else [special])]
