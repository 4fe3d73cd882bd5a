"""The manual against the product. `python -m tests.test_docs` writes the settings table again."""

import json
import re
from itertools import groupby
from pathlib import Path

from hindsift.cli.arguments.parser import build
from hindsift.settings.registry import all_settings

ROOT = Path(__file__).parents[1]
SETTINGS_PAGE = ROOT / "docs" / "settings.md"
MARK = "<!-- The rest is written from the declarations by `python -m tests.test_docs`. -->\n"


def settings_table():
    def family(setting):
        return re.sub(r"^(providers|agents)\.[\w-]+\.", r"\1.NAME.", setting.key)

    def section(row):
        return row[0].partition(".")[0]

    families = {}
    for setting in all_settings():
        families.setdefault(family(setting), []).append(setting)
    lines = []
    for name, rows in groupby(sorted(families.items(), key=section), section):
        lines += ["", f"## {name}", "", "| Key | Default | Meaning |", "|---|---|---|"]
        for key, members in rows:
            first, defaults = members[0], {json.dumps(member.default) for member in members}
            default = f"`{defaults.pop()}`" if len(defaults) == 1 and "Mozilla" not in str(first.default) else "varies"
            takes = f" Takes {first.expected()}." if first.choices or first.bounds else ""
            meaning = f"{first.label}. {first.help}".strip() + takes
            lines.append(f"| `{key if len(members) > 1 else first.key}` | {default} | {meaning.replace('|', 'or')} |")
    return "\n".join(lines) + "\n"


def test_the_settings_table_is_current():
    assert SETTINGS_PAGE.read_text("utf-8").partition(MARK)[2] == settings_table()


def test_every_command_is_in_the_manual():
    manual = (ROOT / "docs" / "command-line.md").read_text("utf-8")
    [commands] = [action.choices for action in build()._actions if action.dest == "command"]
    assert [name for name in commands if not re.search(rf"`(hindsift )?{name}\b", manual)] == []


def test_links_between_pages_lead_somewhere():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    links = [
        (page, link)
        for page in pages
        for link in re.findall(r"\]\((?!https?:|#)([\w./-]+\.\w+)", page.read_text("utf-8"))
    ]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


if __name__ == "__main__":
    SETTINGS_PAGE.write_text(SETTINGS_PAGE.read_text("utf-8").partition(MARK)[0] + MARK + settings_table(), "utf-8")
