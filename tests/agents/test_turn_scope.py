from hindsift import Library
from hindsift.agents.sharing import scope_of
from tests.support.libraries import found
from tests.support.logs import append_claude, write_claude


def test_a_subfolder_is_part_of_a_plain_folders_session_but_a_repository_is_not(settings, tmp_path):
    folder = tmp_path / "work"
    (folder / "notes").mkdir(parents=True)
    (folder / "clone" / ".git").mkdir(parents=True)
    log = write_claude(tmp_path / "claude", "moving", ["walrus at the top"], cwd=str(folder), title="payroll walrus")
    append_claude(log, ["walrus in notes"], cwd=str(folder / "notes"))
    append_claude(log, ["walrus payroll"], cwd=str(folder / "clone"))
    write_claude(tmp_path / "claude", "below", ["walrus below"], cwd=str(folder / "notes"))
    with Library.open() as library:
        library.add_source(tmp_path / "claude")
        library.sync()
        reader = library.scoped(scope_of("claude-code", settings, str(folder), library.repositories()))
        assert [event.text for event in reader.events("moving")] == ["walrus at the top", "walrus in notes"]
        assert found(reader, "walrus") == {"moving": 2}
        assert reader.session("moving").title == "walrus at the top"
        for search in (reader.find, reader.recall):
            assert list(search("payroll")) == list(search("payrol")) == []
            assert [hit.title for hit in search("walrus")] == ["walrus at the top"]
