"""Bring the Chinese translation in line with the source, compile it, and print what is still to translate.

    python packaging/translate.py > new.json    the untranslated texts, as {"English": ""}
    python packaging/translate.py new.json      take translations from such a file

The .ts file can also be edited by hand or in Qt Linguist; run this afterwards. The status is 1 while any text is left.
"""

import argparse
import ast
import json
import subprocess
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent.parent
CATALOG = ROOT / "resources" / "hindsift_resources" / "translations" / "hindsift_zh_CN.ts"


def source_files() -> list[Path]:
    return sorted([*(ROOT / "desktop").rglob("*.py"), *(ROOT / "engine").rglob("*.py")])


def texts_in(code: str) -> set[str]:
    """lupdate would file these under each class's name, and the window looks them up in one context."""
    texts = set()
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Call(func=ast.Name(id="tr" | "phrase"), args=[ast.Constant(value=str(text))]):
                texts.add(text)
    return texts


def source_texts() -> set[str]:
    return {text for path in source_files() for text in texts_in(path.read_text(encoding="utf-8"))}


def read_catalog(catalog: Path) -> dict[str, str]:
    return {
        message.findtext("source", ""): message.findtext("translation", "")
        for message in ElementTree.parse(catalog).iter("message")
    }


def write_catalog(catalog: Path, translations: Mapping[str, str]) -> None:
    """Sorted and without locations, so that moving code changes nothing here."""
    root = ElementTree.Element("TS", version="2.1", language="zh_CN", sourcelanguage="en")
    context = ElementTree.SubElement(root, "context")
    ElementTree.SubElement(context, "name").text = "Hindsift"
    for text, translation in sorted(translations.items()):
        message = ElementTree.SubElement(context, "message")
        ElementTree.SubElement(message, "source").text = text
        ElementTree.SubElement(message, "translation", {} if translation else {"type": "unfinished"}).text = translation
    ElementTree.indent(root)
    body = ElementTree.tostring(root, encoding="unicode")
    catalog.write_bytes(f'<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE TS>\n{body}\n'.encode())


def update(catalog: Path, texts: set[str], new: Mapping[str, str]) -> list[str]:
    """Make the catalog hold exactly these texts, compile it, and return those that have no translation."""
    known = read_catalog(catalog)
    translations = {text: new.get(text) or known.get(text, "") for text in texts}
    write_catalog(catalog, translations)
    lrelease = Path(sysconfig.get_path("scripts"), "pyside6-lrelease")
    subprocess.run([lrelease, "-silent", catalog, "-qm", catalog.with_suffix(".qm")], check=True)
    return sorted(text for text, translation in translations.items() if not translation)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("translations", nargs="?", type=Path, help="a JSON object from English to Chinese")
    path = parser.parse_args().translations
    left = update(CATALOG, source_texts(), json.loads(path.read_bytes()) if path else {})
    print(json.dumps(dict.fromkeys(left, ""), indent=0, ensure_ascii=False))
    return 1 if left else 0


if __name__ == "__main__":
    sys.exit(main())
