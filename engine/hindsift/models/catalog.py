"""The local models, each pinned to a revision and to the size and SHA-256 of its published files."""

from dataclasses import dataclass

from hindsift.errors import HindsiftError
from hindsift.i18n import phrase

MOST_TOKENS = 512


class ModelError(HindsiftError):
    """A model cannot be fetched, found or loaded."""


@dataclass(frozen=True)
class Published:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Model:
    purpose: str
    repository: str
    revision: str
    files: tuple[Published, ...]

    @property
    def name(self) -> str:
        return self.repository.partition("/")[2]

    @property
    def download_bytes(self) -> int:
        return sum(file.size for file in self.files)


CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"

EMBEDDER = Model(
    phrase("Finds texts of similar meaning"),
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    (
        Published(CONFIG, 645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"),
        Published(TOKENIZER, 9_081_518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"),
        Published(WEIGHTS, 470_641_600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"),
    ),
)
RERANKER = Model(
    phrase("Ranks results by meaning"),
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    "1427fd652930e4ba29e8149678df786c240d8825",
    (
        Published(CONFIG, 891, "cc2cfe51aa3fd759d21d21acf5dfd6994aa67a3c9210636d22e143699d336c77"),
        Published(TOKENIZER, 17_082_660, "62c24cdc13d4c9952d63718d6c9fa4c287974249e16b7ade6d5a85e7bbb75626"),
        Published(WEIGHTS, 470_592_698, "5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4"),
    ),
)
ENTAILMENT = Model(
    phrase("Judges whether a passage supports a claim"),
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    (
        Published(CONFIG, 1090, "a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57"),
        Published(TOKENIZER, 8_656_646, "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202"),
        Published(WEIGHTS, 368_877_646, "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707"),
    ),
)
SEARCH_MODELS = (EMBEDDER, RERANKER)
MODELS = (*SEARCH_MODELS, ENTAILMENT)
RETIRED = ("all-MiniLM-L6-v2",)  # folders of earlier versions, which an install clears away
