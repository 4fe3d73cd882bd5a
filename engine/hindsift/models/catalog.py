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
    phrase("Ranks results by meaning"),
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    (
        Published(CONFIG, 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"),
        Published(TOKENIZER, 466_247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"),
        Published(WEIGHTS, 90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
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
MODELS = (EMBEDDER, ENTAILMENT)
