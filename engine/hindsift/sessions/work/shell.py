"""What a shell command does to files, as far as its text tells."""

import re
import shlex
from collections.abc import Iterator

from hindsift.sessions.actions import Action, Command, FileChange, changes_of
from hindsift.sessions.work.paths import file_name, is_absolute

_HERE_DOCUMENT = re.compile(r"(?<!<)<<(-?)[ \t]*(['\"\\]?)(\w+)['\"]?")
_PATH = r"""("[^"$`\n]+"|'[^'\n]+'|[^\s"'$`;&|<>()]+(?![^\s;&|<>)]))"""
_WRITER = re.compile(rf"\bcat\s+(>>?)\s*{_PATH}|\btee\s+(-a\s+)?{_PATH}")
_CHANGE_OF_FOLDER = re.compile(rf"(?:^|[;&(]\s*)(?:cd|pushd)\s+(?:{_PATH})?", re.MULTILINE)
_ELSEWHERE = re.compile(r"\b(?:ssh|docker|podman|kubectl) ")
_SEPARATORS = "();|&\n"
_PREFIX = re.compile(r"\w+=.*|sudo|env|time|command|xargs|do|then|else|if|!|\{|npx|uvx|bunx")
_READERS = re.compile(
    r"\[|bat|cat|cd|chmod|cmp|cut|diff|du|echo|file|for|gh|grep|head|jq|less|ls|nl|printf|pytest|realpath|rg|rm"
    r"|shellcheck|stat|tail|test|tree|wc|which"
)
_RUNNERS = re.compile(r"python[\d.]*|node|deno|bun|ruby|bash|sh|zsh|source|\.|go|uv|cargo|npm|pnpm|yarn|tsc|mypy|java")
_REWRITING_GIT = frozenset(
    ["am", "apply", "checkout", "cherry-pick", "merge", "pull", "rebase", "restore", "revert", "stash", "switch"]
)
_HARMLESS_GIT_WORDS = frozenset(["-b", "-B", "-c", "list", "show", "--staged"])
_REWRITING_WORD = re.compile(r"(?:\w+:)?(?:\w*fmt|format|fix|goimports|black|isort|patch|--fix|--write)(?::\w+)?")
_IN_PLACE = re.compile(r"-[a-zA-Z]*i.*|--in-place.*")
_SOURCE_FILE = re.compile(r"[^*]*\w\.\w+")


def changes_made(action: Action | None) -> tuple[FileChange, ...]:
    """Those of an edit or a write, and the files that a command writes from here-documents.

    Text that is appended to a file is a replacement with nothing for `old`.
    """
    if isinstance(action, Command) and "<<" in action.command:
        return tuple(_written_files(action.command))
    return changes_of(action)


def may_change(command: str, path: str) -> bool:
    """Whether the command may have rewritten the file in a way that `changes_made` does not give."""
    name = file_name(path)
    script, unrecorded = [], []
    for line, body, is_literal in _lines(command):
        is_recorded = body is not None and is_literal and _WRITER.search(_HERE_DOCUMENT.sub("", line))
        script.append("" if is_recorded else line)
        if body and not is_recorded and "git commit" not in line and "gh " not in line:
            unrecorded.append(body)
    if any(name in body for body in unrecorded):
        return True
    return any(_rewrites(words, path) for words in simple_commands("\n".join(script)))


def simple_commands(script: str) -> Iterator[list[str]]:
    """The words of each command, from the program's name on."""
    lexer = shlex.shlex(script.replace("\\\n", " "), posix=True, punctuation_chars=_SEPARATORS + "<>")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    try:
        tokens = list(lexer)
    except ValueError:  # an open quote
        tokens = re.findall(r"[();|&\n]|[^\s();|&]+", script)
    words: list[str] = []
    for token in [*tokens, ";"]:
        if token and not token.strip(_SEPARATORS):
            if words:
                yield words
            words = []
        elif words or not _PREFIX.fullmatch(token):
            words.append(token)


def _rewrites(words: list[str], path: str) -> bool:
    program, arguments, name = file_name(words[0]), words[1:], file_name(path)
    if any(">" in sign and file_name(target) == name for sign, target in zip(words, arguments, strict=False)):
        return True
    is_named = any(name in word for word in arguments)
    reaches_it = is_named or not any(map(_SOURCE_FILE.fullmatch, arguments))
    if _READERS.fullmatch(program):
        return False
    if program == "git":
        is_rewriting = _REWRITING_GIT.intersection(arguments[:3]) and not _HARMLESS_GIT_WORDS.intersection(arguments)
        folders = [word.lstrip("./") for word in arguments if word.endswith("/")]
        is_elsewhere = folders and not is_named and not any(folder in path.replace("\\", "/") for folder in folders)
        return reaches_it and not is_elsewhere and bool(is_rewriting or "--hard" in arguments)
    if program in ("sed", "perl", "awk"):
        return reaches_it and any(map(_IN_PLACE.fullmatch, arguments))
    if program in ("cp", "mv"):
        return bool(arguments) and file_name(arguments[-1]) == name
    if any(map(_REWRITING_WORD.fullmatch, [program, *arguments])):
        return reaches_it and not {"--check", "--diff", "-d"}.intersection(arguments)
    if _RUNNERS.fullmatch(program):  # running or testing the file leaves it alone; code that names it may not
        return any(name in word and file_name(word) != name for word in arguments)
    return is_named and program != "find"


def _written_files(command: str) -> Iterator[FileChange]:
    folder: str | None = ""  # where `cd` has led; None once that is not known
    for line, body, is_literal in _lines(command):
        for change in _CHANGE_OF_FOLDER.finditer(line):
            folder = _joined(folder, change[1]) if change[1] else None
        writer = _WRITER.search(_HERE_DOCUMENT.sub("", line)) if body is not None and is_literal else None
        path = writer and _joined(folder, writer[2] or writer[4])
        if writer and path and not (path.startswith("/dev/") or _ELSEWHERE.search(line)):
            appends = writer[1] == ">>" or writer[3]
            yield FileChange(path, new=body or "", how="replace" if appends else "write")


def _joined(folder: str | None, word: str) -> str | None:
    path = word.strip("'\"")
    if is_absolute(path) or folder == "":
        return path
    return folder and f"{folder}/{path}"


def _lines(command: str) -> Iterator[tuple[str, str | None, bool]]:
    """Each line of the script, with the here-document that it opens and whether the shell leaves that as it is."""
    lines = iter(command.split("\n"))
    for line in lines:
        opening = _HERE_DOCUMENT.search(line)
        if not opening:
            yield line, None, False
            continue
        body = []
        for inner in (each.lstrip("\t") if opening[1] else each for each in lines):
            if inner.rstrip() == opening[3]:
                break
            body.append(inner + "\n")
        text = "".join(body)
        yield line, text, bool(opening[2]) or not re.search(r"[$`\\]", text)
