"""Package roots export on first use, so a command pays only for the modules it needs."""

TYPE_CHECKING = False  # every command loads this module, so it imports nothing
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any


def exporter(package: str, modules: "Mapping[str, str]") -> "Callable[[str], Any]":
    """Make a package's `__getattr__` from a map of exported name to the relative module that defines it."""

    def export(name: str) -> "Any":
        from importlib import import_module

        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(modules[name], package), name)

    return export
