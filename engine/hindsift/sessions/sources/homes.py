"""The folders in which programs keep their data, on all three systems."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

_VS_CODE_BUILDS = ("Code", "Code - Insiders", "VSCodium")


class Home(NamedTuple):
    """A user's home folder. One from another machine may be of any system, so every system's places are given."""

    environment: Mapping[str, str]
    path: Path

    def chosen(self, default: str | Path, *variables: str) -> Path:
        """The folder that the first of these variables names, or else the default one inside the home."""
        named = next(filter(None, map(self.environment.get, variables)), None)
        return Path(named).expanduser() if named else self.path / default

    def app_data(self, name: str) -> list[Path]:
        macos = self.path / "Library/Application Support"
        folders = macos, self.chosen("AppData/Roaming", "APPDATA"), self.chosen(".config", "XDG_CONFIG_HOME")
        return [folder / name for folder in folders]

    def vs_code(self) -> list[Path]:
        """The `User` folder of each build, and of the server that remote windows run."""
        local = [folder for build in _VS_CODE_BUILDS for folder in self.app_data(f"{build}/User")]
        return [*local, self.path / ".vscode-server/data/User"]

    def extension(self, name: str) -> list[Path]:
        return [user / "globalStorage" / name for user in (*self.vs_code(), *self.app_data("Cursor/User"))]

    def opencode_family(self, name: str, variable: str, home_variable: str = "") -> list[Path]:
        """The data folder, and the database that `variable` names unless that is listed with it anyway."""
        folder = self.chosen(self.chosen(".local/share", "XDG_DATA_HOME") / name, home_variable)
        database = folder / self.environment.get(variable, "")
        is_listed = database == folder or (database.parent == folder and is_database_of(name, database.name))
        return [folder] if is_listed else [folder, database]


def is_database_of(program: str, name: str) -> bool:
    """Of OpenCode or a fork of it. Each release channel has its own."""
    return name == f"{program}.db" or (name.startswith(f"{program}-") and name.endswith(".db"))
