"""Optional local models for ranking and checking. They run on the CPU, and read English only."""

from typing import TYPE_CHECKING

from hindsift.lazy import exporter

if TYPE_CHECKING:
    from hindsift.research.models.catalog import ModelError
    from hindsift.research.models.installer import Progress, install
    from hindsift.research.models.loading import embedder, entailment, entailment_problem
    from hindsift.research.models.runtime import CrossEncoder, Embedder
    from hindsift.research.models.store import ModelStatus, download_size, installed, remove, status

__all__ = [
    "CrossEncoder",
    "Embedder",
    "ModelError",
    "ModelStatus",
    "Progress",
    "download_size",
    "embedder",
    "entailment",
    "entailment_problem",
    "install",
    "installed",
    "remove",
    "status",
]
__getattr__ = exporter(
    __name__,
    {
        "ModelError": ".catalog",
        **dict.fromkeys(("Progress", "install"), ".installer"),
        **dict.fromkeys(("embedder", "entailment", "entailment_problem"), ".loading"),
        **dict.fromkeys(("CrossEncoder", "Embedder"), ".runtime"),
        **dict.fromkeys(("ModelStatus", "download_size", "installed", "remove", "status"), ".store"),
    },
)
