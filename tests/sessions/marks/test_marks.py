import pytest

from hindsift import Library
from hindsift.errors import InputError
from hindsift.sessions.marks.records import Marks
from hindsift.sessions.options import PAUSED
from hindsift.sessions.scope import Scope
from hindsift.text.masking import mask
from tests.support.libraries import files_holding
from tests.support.logs import write_claude, write_dsh


def mark(library, ref):
    library.star(ref)
    library.rename(ref, " The  outage ")
    library.tag(ref, ["#flaky", "数据库"])
    library.note(ref, "Same cause as quokkagate")
    citation = library.transcript(ref)[1].citation
    expected = Marks(True, "The outage", ("flaky", "数据库"), "Same cause as quokkagate", (citation,))
    assert library.bookmark(citation) == expected
    return expected


def test_marks_are_set_and_taken_away(library, claude, read):
    write_claude(claude, "s1", ["why does it hang", "The pool."])
    read(claude)
    revision, marks = library.revision(), mark(library, "s1")
    assert (library.session("s1").title, library.revision() > revision) == ("The outage", True)
    assert library.tag("s1", "FLAKY", remove="数据库").tags == ("FLAKY",)
    assert library.tags() == {"FLAKY": 1}
    library.star("s1", False), library.rename("s1", ""), library.note("s1", " "), library.tag("s1", remove="flaky")
    assert library.bookmark(marks.bookmarks[0], False) == Marks()
    assert library.session("s1").title == "why does it hang"
    for bad in (" ", "x" * 61):
        with pytest.raises(InputError):
            library.tag("s1", bad)


def test_marks_outlast_rebuilds_a_deleted_index_and_expiry_and_are_in_backups(library, claude, dsh, read, tmp_path):
    log = write_claude(claude, "s1", ["why does it hang", "The pool."])
    write_dsh(dsh, "s2", ["and this", "That."])
    read(claude, dsh)
    expected = {ref: mark(library, ref) for ref in ("s1", "s2")}
    library.rebuild()
    library.clear_index()
    library.settings.set(PAUSED, False)
    library.sync()
    log.unlink()
    library.sync()
    library.backup(tmp_path / "backup.zip")
    with Library.open(tmp_path / "other") as other:
        other.restore(tmp_path / "backup.zip")
        for each in (library, other):
            assert {ref: each.session(ref).marks for ref in expected} == expected


def test_marks_go_with_forget_and_agents_get_only_the_title(library, claude, read, home):
    write_claude(claude, "s1", ["why does it hang", "The pool."])
    read(claude)
    mark(library, "s1")
    seen = library.scoped(Scope(mask=mask)).session("s1")
    assert (seen.title, seen.marks) == ("The outage", Marks())
    assert files_holding(home, "quokkagate")
    library.forget("s1")
    assert (files_holding(home, "quokkagate"), library.tags()) == ([], {})
