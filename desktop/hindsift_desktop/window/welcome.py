"""What the Conversation tab says while no session is open."""

from collections.abc import Callable

from hindsift.i18n import tr
from hindsift_desktop.widgets.empty import EmptyState
from hindsift_desktop.window.library_watcher import LibraryState


def greet(
    welcome: EmptyState,
    state: LibraryState | None,
    demo: bool,
    add_folder: Callable[[], None],
    try_samples: Callable[[], None],
) -> None:
    if state is None:
        return
    if state.sessions:
        text = tr("Type whatever you remember, in any language: a few words, a question, an error or a file's name.")
        if demo:
            text = tr("Try “timeout”, “连接池” or “UserById”, then click a session to land on the match.")
        welcome.show_message("search", tr("Find what you and your agents said"), text)
    elif state.progress or demo:
        welcome.show_message("chat", tr("Reading your sessions…"), tr("The newest come first. You can search already."))
    else:
        welcome.show_message(
            "folder",
            tr("No sessions found yet") if state.has_sources else tr("Welcome to Hindsift"),
            tr(
                "Hindsift finds the history of Claude Code, Codex, Cursor, DeepSeek Harness and many other agents by "
                "itself. Add a folder if yours is elsewhere, or drop a ChatGPT, Claude.ai or DeepSeek export here. "
                "Your conversations stay on this computer."
            ),
            [
                (tr("Add a folder"), add_folder),
                (tr("Try the samples"), try_samples),
            ],
        )
