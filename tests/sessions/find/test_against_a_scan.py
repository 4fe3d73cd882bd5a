"""Indexed search against a naive scan that shares no code with it."""

import random
import re
import shutil

import pytest

from hindsift.sessions.index import grams, unindexed, view, writer
from tests.support import logs

# Few letters, so that many messages hold a term's grams without holding the term.
PIECES = [
    "a",
    "b",
    "c",
    "A",
    "ab",
    "abc",
    "É",
    "e\u0301",
    "e",
    "ß",
    "s",
    "Ｂ",
    "大",
    "麦",
    "😀",
    "-",
    " ",
    " ",
    "\n",
    "\u3000",
]
FOLDED = {"A": "a", "É": "e", "\u0301": "", "ß": "ss", "Ｂ": "b"}
PROJECTS = ["/code/one", "/code/two"]


def naive_fold(text):
    return re.sub(r"\s+", " ", "".join(FOLDED.get(character, character) for character in text)).strip()


def naive_find(sessions, terms, excluded, speaker, project, sort):
    found = []
    for session_id, session in sessions.items():
        everything = [naive_fold(text) for _, text in session["turns"]]
        messages = [naive_fold(text) for role, text in session["turns"] if speaker in (None, role)]
        title = naive_fold(session["title"])
        if (
            messages
            and project in (None, session["cwd"])
            and all(any(term in text for text in messages + ([] if speaker else [title])) for term in terms)
            and not any(term in text for term in excluded for text in [*everything, title])
        ):
            matches = sum(any(term in text for term in terms) for text in messages)
            found.append((matches if sort == "matches" else 0, session["start_ms"], session_id, matches))
    return [(session_id, matches) for _, _, session_id, matches in sorted(found, reverse=True)]


def some_text(chance, longest):
    while not (text := "".join(chance.choices(PIECES, k=chance.randint(1, longest))).strip()):
        pass
    return text


def some_turns(chance):
    return [(chance.choice(["user", "assistant"]), some_text(chance, 30)) for _ in range(chance.randint(1, 9))]


def change(chance, history, sessions):
    action = chance.choice(["add"] * 6 + ["append", "edit", "delete", "forget"]) if len(sessions) > 2 else "add"
    session_id = chance.choice(sorted(sessions)) if action != "add" else f"s{len(history.paths)}"
    if action == "add":
        sessions[session_id] = {
            "turns": [("user", some_text(chance, 30)), *some_turns(chance)],
            "title": some_text(chance, 5),
            "cwd": chance.choice(PROJECTS),
            "start_ms": logs.START_MS + len(history.paths) * 3_600_000,
        }
    elif action == "delete":
        del sessions[session_id]
        shutil.rmtree(history.paths[session_id].parent)
        return
    elif action == "forget":
        del sessions[session_id]
        history.library.catch_up(30)
        history.library.forget(session_id)
        return
    elif action == "append":
        turns = some_turns(chance)
        sessions[session_id]["turns"] += turns
        logs.append_dsh(history.paths[session_id], turns)
        return
    else:
        turns = sessions[session_id]["turns"]
        at = chance.randrange(len(turns))
        turns[at] = (turns[at][0], turns[at][1] + some_text(chance, 9))
    history.write(session_id, **sessions[session_id])


def compare(chance, history, sessions):
    typed = [some_text(chance, 5) for _ in range(chance.choice([0, 1, 1, 1, 2, 3]))]
    unwanted = [some_text(chance, 6) for _ in range(chance.random() < 0.2)]
    speaker = chance.choice([None, None, None, "user", "assistant"])
    project = chance.choice([None, None, None, *PROJECTS])
    sort = chance.choice(["matches", "matches", "date"])
    limit, offset = chance.choice([1, 2, 5, 50]), chance.choice([0, 0, 2])
    words = [f'"{text}"' for text in typed] + [f'not:"{text}"' for text in unwanted]
    words += [f"{key}:{value}" for key, value in (("from", speaker), ("project", project)) if value]
    terms = [naive_fold(text) for text in typed]

    expected = naive_find(sessions, terms, [naive_fold(text) for text in unwanted], speaker, project, sort)
    hits = history.library.find(" ".join(words), limit, offset=offset, sort=sort)

    assert [(hit.session_id, hit.matches) for hit in hits] == expected[offset : offset + limit], words
    assert hits.more == (len(expected) > offset + limit), words
    assert not hits.damaged
    if sort == "date":  # by relevance they are the same sessions, and a page is a slice of the whole
        ranked = [(hit.session_id, hit.matches) for hit in history.library.find(" ".join(words), 1000)]
        assert sorted(ranked) == sorted(expected), words
        assert history.counts(" ".join(words), "relevance", limit=limit, offset=offset) == ranked[offset:][:limit]
        recalled = history.library.recall(" ".join(words), 1000)
        assert {hit.session_id for hit in recalled if hit.exact} == {name for name, _ in expected}, words
        assert len(recalled) == len(expected), words  # every term is quoted
    for hit in hits:
        assert not hit.matches or (hit.marks and any(term in naive_fold(hit.snippet) for term in terms)), words
    return len(hits)


@pytest.mark.parametrize("seed", range(8))
def test_no_difference_through_edits_deletions_and_batches(history, monkeypatch, seed):
    chance, sessions, compared, most_parts = random.Random(seed), {}, 0, 0
    monkeypatch.setattr(writer, "_ALWAYS_MERGED_BYTES", 0)
    monkeypatch.setattr(writer, "_MOST_COPIED_WITHOUT", 1)
    monkeypatch.setattr(writer, "_MERGE_RATIO", seed % 2)
    monkeypatch.setattr(grams, "_CHUNK_CHARACTERS", [17, 500][seed // 4])
    if seed % 4 > 1:  # the tail is treated as too large to scan ahead
        monkeypatch.setattr(unindexed, "SMALL_BYTES", 0)
        monkeypatch.setattr(view, "SMALL_BYTES", 0)
    for step in range(12):
        for _ in range(chance.randint(1, 6) if step else 15):
            change(chance, history, sessions)
        if step % 3:
            assert history.library.catch_up(30)
        else:
            history.library.sync()
        most_parts = max(most_parts, len(history.part_folders()))
        compared += sum(compare(chance, history, sessions) for _ in range(40))
    assert most_parts > 1
    assert compared > 500
