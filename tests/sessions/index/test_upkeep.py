import errno
import os
import re
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from hindsift import Library
from hindsift.errors import Cancelled, StorageError
from hindsift.sessions.index import part, whoosh_index, writer
from hindsift.sessions.index.erasing import rows_of
from hindsift.sessions.index.grams import GramCollector
from hindsift.sessions.index.schema import index_folder, needs_repair
from hindsift.sessions.index.view import IndexView
from hindsift.sessions.index.writer import IndexWriter
from hindsift.sessions.options import INDEX_FOLDER
from hindsift.sessions.store.texts import pack
from hindsift.sessions.upkeep import tasks


def terms_in(folder):
    with whoosh_index.FileStorage(str(folder)).open_index().reader() as reader:
        return {term.decode() for term in reader.lexicon("grams")}


def is_repair_due(history):
    with history.connection() as db:
        return needs_repair(db, index_folder(history.library.settings))


def test_the_index_is_whoosh_and_its_terms_are_n_grams(history):
    history.add(only=["Tea 大麦茶"])
    (folder,) = history.part_folders()
    assert terms_in(folder) == {
        "t",
        "e",
        "a",
        "te",
        "ea",
        " te",
        "tea",
        "ea ",
        "a 大",
        "大",
        "麦",
        "茶",
        "大麦",
        "麦茶",
    }


def test_searches_are_answered_through_whoosh(history, monkeypatch):
    history.add(only=["tea"])
    monkeypatch.setattr(whoosh_index.PayloadReader, "payload", lambda *_: None)
    assert history.ids("tea") == []


def test_compiling_whoosh_warns_nobody(history, tmp_path):
    history.add(only=["tea"])
    script = "from hindsift import Library\nwith Library.open() as it: it.rebuild(); print(len(it.find('tea')))"
    uncompiled = shutil.copytree(
        os.path.dirname(sys.modules["whoosh"].__file__), tmp_path / "whoosh", ignore=shutil.ignore_patterns("*.pyc")
    )
    done = subprocess.run([sys.executable, "-BW", "error", "-c", script], capture_output=True, cwd=uncompiled.parent)
    assert (done.stdout.strip(), done.stderr) == (b"1", b"")


@pytest.mark.skipif(os.name == "nt", reason="no permission bits")
def test_its_files_are_private(history):
    history.add(only=["tea"])
    (folder,) = history.part_folders()
    assert not any(path.stat().st_mode & 0o077 for path in (folder.parent, folder, *folder.iterdir()))


def test_small_parts_merge_and_large_ones_stay(history):
    history.add(large=["many words " * 9000])
    (large,) = history.part_folders()
    for number in range(4):
        history.add(**{f"s{number}": [f"word {number}"]})
    assert history.part_folders()[:-1] == [large]
    assert sorted(large.parent.iterdir()) == sorted(history.part_folders())


def test_text_with_too_many_grams_is_split_between_parts(history, monkeypatch):
    monkeypatch.setattr(part, "_MOST_GRAMS", 1)
    monkeypatch.setattr("hindsift.sessions.index.grams._CHUNK_CHARACTERS", 2)
    history.add(only=["tea one", "tea two", "tea three"])
    assert len(history.part_folders()) == 3
    assert history.counts("tea") == [("only", 3)]


@pytest.mark.parametrize("most_copied", [0, 1], ids=["built again", "copied"])
def test_forgetting_erases_text_and_grams(history, monkeypatch, most_copied):
    monkeypatch.setattr(writer, "_MOST_COPIED_WITHOUT", most_copied)
    history.add(kept=[f"ordinary {number}" for number in range(50)], gone=["龘靐 xylophone"])
    assert history.ids("龘靐") == ["gone"]
    history.library.forget("gone")
    (folder,) = history.part_folders()
    assert not {"龘", "龘靐", "xyl"} & terms_in(folder)
    stored = b"".join(path.read_bytes() for path in folder.parent.rglob("*") if path.is_file())
    assert "龘".encode() not in stored
    assert b"xyl" not in re.sub(rb"[0-9a-z]{16}", b"", stored)  # Whoosh names a segment with 16 random characters
    assert history.counts("ordinary") == [("kept", 50)]


def test_forgetting_a_little_reads_no_other_message_and_leaves_no_mark_on_the_grams(history, monkeypatch):
    kept = [f"ordinary {number} " * 9 for number in range(300)]
    history.add(kept=kept, gone=["ordinary 17 xylophone"], other=["xylem"])
    monkeypatch.delattr(writer, "read_stored_texts")
    for name in ("gone", "other"):
        history.library.forget(name)
    (folder,) = history.part_folders()
    collector = GramCollector()
    texts = iter(kept)
    for size in rows_of(folder)["size"]:
        collector.add(next(texts).strip() if size else "")
    expected = dict(collector.payloads())
    with closing(whoosh_index.PayloadReader(folder)) as reader:
        assert {term.encode(): reader.payload(term.encode()) for term in terms_in(folder)} == expected
    assert next(folder.glob("MAIN*.pst")).stat().st_size == sum(8 + len(payload) for payload in expected.values())
    assert history.ids("17") == history.ids("from:user") == ["kept"]
    assert not is_repair_due(history)


def flip(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 0x55
    path.write_bytes(content)
    os.utime(path, (1, 1))


@pytest.mark.parametrize("harm", [flip, os.unlink, lambda path: os.truncate(path, 3)], ids=["flip", "delete", "cut"])
@pytest.mark.parametrize("pattern", ["*.trm", "MAIN*.pst", "*.toc", "*.utf8", "*.bin"])
def test_damage_means_a_scan_that_says_so_and_then_a_rebuild(history, harm, pattern):
    history.add(first=["there", "the here"], second=["there", "there"])
    healthy = history.library.find("there")
    assert (len(healthy), healthy.notes, is_repair_due(history)) == (2, (), False)
    if os.name == "nt" and harm is os.unlink:
        pytest.skip("an open file cannot be deleted")
    harm(next(history.part_folders()[0].glob(pattern)))

    scanned = history.library.find("there")
    assert scanned == healthy
    assert "damaged" in scanned.notes[0]
    assert is_repair_due(history)

    history.library.sync()
    repaired = history.library.find("there")
    assert (repaired, repaired.notes) == (healthy, ())


def test_decay_that_leaves_the_time_alone_is_met_while_reading(history):
    history.add(only=["a"])
    (postings,) = history.part_folders()[0].glob("MAIN*.pst")
    status = postings.stat()
    postings.write_bytes(postings.read_bytes()[:-1] + b"\0")
    os.utime(postings, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert not is_repair_due(history)
    hits = history.library.find("a")
    assert (len(hits), hits.damaged, is_repair_due(history)) == (1, True, True)


def test_a_copied_library_keeps_its_index(history, tmp_path):
    history.add(only=["tea"])
    history.library.close()
    with Library.open(shutil.copytree(history.library.home, tmp_path / "copy", copy_function=shutil.copy)) as copy:
        hits = copy.find("tea")
    assert (len(hits), hits.damaged) == (1, False)


def test_a_chosen_folder_keeps_the_files_that_are_not_ours(history, tmp_path):
    theirs = tmp_path / "chosen" / f"part-{'0' * 16}"
    theirs.mkdir(parents=True)
    history.library.settings.set(INDEX_FOLDER, str(theirs.parent))
    history.add(only=["tea"])
    assert history.part_folders()[0].is_relative_to(theirs.parent)
    assert theirs.exists()


def test_a_part_replaced_just_before_it_is_opened_is_no_damage(history, monkeypatch):
    history.add(first=["tea"])
    check_parts = IndexView.check_parts

    def replace_first(view):
        monkeypatch.setattr(IndexView, "check_parts", check_parts)
        with Library.open(history.library.home) as other:
            other.rebuild()
        return check_parts(view)

    monkeypatch.setattr(IndexView, "check_parts", replace_first)
    hits = history.library.find("tea")
    assert (len(hits), hits.damaged) == (1, False)


def test_readers_are_right_while_another_process_replaces_the_index(history):
    history.add(first=["there", "the here"], second=["there", "there"])
    script = "from hindsift import Library\nwith Library.open() as it:\n for _ in range(15): it.rebuild()"
    with ThreadPoolExecutor(1) as pool:
        rebuilding = pool.submit(subprocess.run, [sys.executable, "-c", script], check=True)
        while not rebuilding.done():
            hits = history.library.find("there")
            assert ([hit.matches for hit in hits], hits.damaged) == ([2, 1], False)
        rebuilding.result()


def test_a_message_deleted_while_its_part_is_built_stays_deleted(history):
    history.store(only=[f"tea {number}" for number in range(9)])
    with history.connection() as db:

        def delete_one(done, _total):
            if done:
                db.execute("DELETE FROM messages WHERE text = ?", (pack(b"tea 4"),))

        IndexWriter(db, index_folder(history.library.settings)).update(progress=delete_one)
    assert history.counts("tea") == [("only", 8)]


def test_a_brief_catch_up_leaves_a_long_repair_for_later(history, monkeypatch):
    history.add(first=["tea " * 1000])
    shutil.rmtree(*history.part_folders())
    monkeypatch.setattr(tasks, "_REPAIRED_BYTES_A_SECOND", 100)
    history.write("second", ["tea"])
    assert history.library.catch_up(10)
    hits = history.library.find("tea")
    assert len(hits) == 2 and hits.damaged and is_repair_due(history)
    assert history.library.catch_up(100)
    assert not history.library.find("tea").damaged and not is_repair_due(history)


def test_cancelling_and_a_full_disk_leave_the_old_parts_and_no_litter(history, monkeypatch):
    history.add(first=["tea"])
    (old,) = history.part_folders()
    history.write("second", ["tea"])
    history.library.catch_up(30)
    cancel = threading.Event()

    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with history.connection() as db:
        index = IndexWriter(db, old.parent)
        with pytest.raises(Cancelled):
            index.update(progress=lambda done, _: done and cancel.set(), cancel=cancel)
        monkeypatch.setattr(whoosh_index._PayloadWriter, "add_posting", fail)
        with pytest.raises(StorageError, match="No space left"):
            index.update()
    assert list(old.parent.iterdir()) == history.part_folders() == [old]
    assert history.ids("tea") == ["second", "first"]


def test_what_a_crash_left_is_swept_away(history):
    history.add(only=["tea"])
    (folder,) = history.part_folders()
    shutil.copytree(folder, folder.with_name(f"part-{'a' * 16}"))
    with history.connection() as db:
        assert not IndexWriter(db, folder.parent).update(writer.Backlog.FULL_PART)
    assert list(folder.parent.iterdir()) == [folder]
