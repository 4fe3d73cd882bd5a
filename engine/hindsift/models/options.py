"""Settings of the local models."""

from typing import Any

from hindsift.i18n import phrase
from hindsift.settings.store import Setting

MODELS_ADDRESS = Setting(
    "models.base_url",
    "https://huggingface.co",
    phrase("Download models from"),
    phrase("huggingface.co or a mirror of it."),
)
USE_MODELS = Setting("models.enabled", True, phrase("Use the local models when they are installed"))

SETTINGS: tuple[Setting[Any], ...] = (MODELS_ADDRESS, USE_MODELS)
