"""Optional local models for finding, ranking and checking. They run on the CPU."""

from typing import TYPE_CHECKING

from hindsift.system.lazy_exports import exporter

if TYPE_CHECKING:
    from hindsift.models.catalog import ModelError
    from hindsift.models.installer import InstallProgress, install
    from hindsift.models.loading import embedder, entailment, entailment_problem, release, reranker
    from hindsift.models.runtime import CrossEncoder, Embedder
    from hindsift.models.store import ModelStatus, download_size, installed, remove, status

__all__ = [
    "CrossEncoder",
    "Embedder",
    "InstallProgress",
    "ModelError",
    "ModelStatus",
    "download_size",
    "embedder",
    "entailment",
    "entailment_problem",
    "install",
    "installed",
    "release",
    "remove",
    "reranker",
    "status",
]
__getattr__ = exporter(
    __name__,
    {
        "ModelError": ".catalog",
        **dict.fromkeys(("InstallProgress", "install"), ".installer"),
        **dict.fromkeys(("embedder", "entailment", "entailment_problem", "release", "reranker"), ".loading"),
        **dict.fromkeys(("CrossEncoder", "Embedder"), ".runtime"),
        **dict.fromkeys(("ModelStatus", "download_size", "installed", "remove", "status"), ".store"),
    },
)
