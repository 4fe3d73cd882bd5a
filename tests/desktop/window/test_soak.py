"""Mixed actions, without waiting for any to finish, while logs grow and shrink."""

import os
import random

from PySide6.QtCore import QPoint, Qt

from hindsift.settings.window import THEME
from tests.desktop.steps import chatter, land, landed_text
from tests.support.logs import append_dsh, write_dsh

ACTIONS = int(os.environ.get("HINDSIFT_TEST_SOAK", 400))
TURNS = [
    ("user", "Why is the pool full?"),
    ("tool_call", "ls"),
    ("assistant", "- **连接池** 🎉\n\n```sh\nulimit -n\n```"),
]


def test_no_order_of_actions_breaks_the_window(qtbot, window_on, agent):
    chance = random.Random(5)
    logs = [write_dsh(agent, f"s{number}", TURNS * length) for number, length in enumerate((1, 8, 150))]
    window = window_on(still=[*chatter(50), "The needle."])
    sidebar, view, navigator = window.sidebar, window.conversation.view, window.conversation.navigator

    def somewhere():
        return QPoint(chance.randrange(view.viewport().width()), chance.randrange(view.viewport().height()))

    def drag():
        qtbot.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=somewhere())
        qtbot.mouseMove(view.viewport(), end := somewhere())
        qtbot.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=end)

    actions = [
        lambda: sidebar.box.setText(chance.choice(["", "pool", "连", "ulimit -n", "**", "absent"])),
        lambda: sidebar.list.choose_row(chance.randrange(3)),
        lambda: navigator.step(chance.choice((1, -1))),
        lambda: navigator.find(chance.choice(["", "why", "absent"])),
        lambda: view.scroll_by(chance.randint(-3000, 3000)),
        lambda: view.bar.setSliderPosition(chance.randint(0, view.bar.maximum())),
        lambda: view.step_message(chance.choice((1, -1))),
        lambda: qtbot.keyClick(view, chance.choice([Qt.Key.Key_Home, Qt.Key.Key_End, Qt.Key.Key_Escape])),
        lambda: qtbot.mouseClick(
            view.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(view.left + 40, somewhere().y())
        ),
        lambda: qtbot.mouseDClick(view.viewport(), Qt.MouseButton.LeftButton, pos=somewhere()),
        drag,
        view.select_message,
        view.copy,
        lambda: window.resize(chance.randint(700, 1400), chance.randint(400, 900)),
        lambda: append_dsh(chance.choice(logs), TURNS),
        lambda: write_dsh(agent, "s1", TURNS * chance.randint(1, 12)),
    ]
    for done in range(ACTIONS):
        chance.choice(actions)()
        if done % 200 == 100:
            window.services.change(THEME, chance.choice(["light", "dark"]))
        qtbot.wait(chance.choice((1, 1, 15)))
    assert landed_text(land(qtbot, window, "needle")) == "needle"
    assert len(view.column.entries) < 60
