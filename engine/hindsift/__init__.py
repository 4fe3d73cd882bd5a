"""Find what you and your AI agents said."""

from hindsift.system.lazy_exports import exporter

TYPE_CHECKING = False  # importing `typing` takes longer than a search through the service
if TYPE_CHECKING:
    from hindsift.errors import HindsiftError
    from hindsift.sessions.library import Library

__version__ = "0.2.0"
__all__ = ["HindsiftError", "Library"]
__getattr__ = exporter(__name__, {"HindsiftError": ".errors", "Library": ".sessions.library"})
