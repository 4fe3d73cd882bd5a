import pytest

from hindsift import Library
from hindsift.errors import InputError
from hindsift.sessions.records import TrailEntry
from tests.support.libraries import files_holding, found
from tests.support.logs import START_MS, write_dsh


def test_a_trail_is_searchable_at_once_from_any_process(library, home):
    with Library.open(home) as other:
        trail = library.create_trail("Sea  mammals", "/work")
        assert other.sessions() == []
        entries = [
            TrailEntry("search", "walrus", role="user"),
            TrailEntry(
                "page", "walrus https://example.org/w \ud83d", {"url": "https://example.org/w"}, time_ms=START_MS
            ),
        ]
        library.append_to_trail(trail, entries)
        [again] = library.append_to_trail(trail.session_id, entries[1:])
        assert (again.seq, again.tool, again.detail, again.time_ms) == (2, "page", entries[1].detail, START_MS)
        [hit] = other.find("walrus")
        assert (hit.source, hit.title, hit.matches, hit.kept) == ("hindsift", "Sea mammals", 3, False)
        assert other.resolve(again.citation).message == again
        assert list(other.events(trail)) == list(other.transcript(trail))
        assert [link.session.title for link in other.sessions_using("https://example.org/w")] == ["Sea mammals"]
        library.rename(trail, "Tusks")
        assert found(other, "tusks") == {trail.session_id: 0}
        library.forget(trail)
        assert files_holding(home, "walrus") == files_holding(home, "example.org") == []


def test_only_trails_can_be_changed_and_only_with_text(library, read, dsh):
    write_dsh(dsh, "s1", ["hello"])
    read(dsh)
    trail = library.create_trail("Trail")
    for change in [
        lambda: library.append_to_trail("s1", [TrailEntry("page", "text")]),
        lambda: library.create_trail(" "),
        lambda: library.append_to_trail(trail, [TrailEntry("page", " ")]),
        lambda: library.append_to_trail(trail, [TrailEntry("page", "text", role="reasoning")]),
    ]:
        with pytest.raises(InputError):
            change()
