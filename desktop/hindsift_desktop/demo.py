"""The sample sessions, in a library of their own."""

from pathlib import Path

from hindsift.sessions.library import Library
from hindsift.settings.registry import all_settings
from hindsift.settings.store import Settings
from hindsift_resources import resource


def open_demo_library(home: Path) -> Library:
    """It follows the user's settings, so that a proxy or a choice of providers holds there too."""
    own, demo = Settings(home), Settings(home / "demo")
    for setting in all_settings():
        about_the_users_library = setting.key.startswith(("index.", "agents."))
        look_chosen_here = setting.key.startswith("window.") and demo.is_set(setting)
        if own.is_set(setting) and not about_the_users_library and not look_chosen_here:
            demo.set(setting, own.get(setting))
    return Library.open(demo.home)


def add_samples(library: Library) -> None:
    for source in library.sources():
        if source.problem:  # the program has moved since
            library.remove_source(source.id)
    for folder in sorted(resource("samples").iterdir()):
        library.add_source(folder)
    library.sync()
