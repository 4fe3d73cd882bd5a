"""Keep tests and benchmarks away from this machine's agents, keys and network."""

import json
import re
from pathlib import Path

from hindsift.system.state_folder import write_atomically

_PRIVATE = re.compile(
    r"^(DSH_|CLAUDE_|CODEX_|GEMINI_|XDG_|DBUS_|HINDSIFT_HOME|SEARXNG_|HF_)|_PROXY$|API_KEY|TOKEN|SECRET", re.IGNORECASE
)
CHILD_SITE = Path(__file__).with_name("child_site")


def scratch_environment(environment, folder):
    """A copy of `environment` whose user lives in `folder` and has no keys, keyring, proxy or agents."""
    user = folder / "user"
    user.mkdir(exist_ok=True)
    return {name: value for name, value in environment.items() if not _PRIVATE.search(name)} | {
        "HOME": str(user),
        "USERPROFILE": str(user),
        "HINDSIFT_HOME": str(folder / "state"),
        "HINDSIFT_SERVICE": "0",  # tests of the service switch it on, and stop it
        "HINDSIFT_TEST_ESCAPES": str(folder / "escapes"),
        "PYTHONPATH": str(CHILD_SITE),
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        "DBUS_SESSION_BUS_ADDRESS": "disabled:",
        "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
        # Chromium does not go through Python's sockets.
        "QTWEBENGINE_CHROMIUM_FLAGS": '--host-resolver-rules="MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"',
    }


def point_services_at(home, url):
    """Give a new state folder settings that send each service to `<url>/<its name>`."""
    from hindsift.settings.registry import all_settings

    keys = [setting.key for setting in all_settings() if setting.key.endswith(".base_url")]
    values = {key: f"{url}/{key.split('.')[-2]}" for key in keys}
    write_atomically(Path(home, "settings.json"), json.dumps(values).encode())
