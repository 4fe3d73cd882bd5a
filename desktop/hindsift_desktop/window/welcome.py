"""What the Conversation tab says while no session is open."""

from typing import TYPE_CHECKING

from hindsift.messages import tr
from hindsift_desktop.window.upkeep import Overview

if TYPE_CHECKING:
    from hindsift_desktop.window.main_window import MainWindow


def greet(window: "MainWindow", overview: Overview | None) -> None:
    welcome = window.centre.welcome
    if overview is None:
        return
    if overview.sessions:
        text = tr("Type any part of a word, in any language. Put a phrase in quotes. A citation or a link works too.")
        if window.demo:
            text = tr("Try “timeout”, “连接池” or “UserById”, then click a session to land on the match.")
        welcome.show_message("search", tr("Find what you and your agents said"), text)
    elif overview.progress or window.demo:
        welcome.show_message("chat", tr("Reading your sessions…"), tr("The newest come first. You can search already."))
    else:
        welcome.show_message(
            "folder",
            tr("No sessions found yet") if overview.has_sources else tr("Welcome to Hindsift"),
            tr(
                "Hindsift looks for DeepSeek Harness, Claude Code, Codex, Gemini CLI and OpenCode by itself. "
                "Add a folder if yours is elsewhere, or drop a ChatGPT or Claude.ai export here. "
                "Your conversations stay on this computer."
            ),
            [
                (tr("Add a folder"), window.library.choose_folder),
                (tr("Try the samples"), lambda: window.library_requested.emit(True)),
            ],
        )
