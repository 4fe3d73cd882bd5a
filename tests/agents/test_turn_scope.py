from hindsift import Library
from hindsift.agents.sharing import scope_of
from tests.support.libraries import found
from tests.support.logs import append_claude, claude_rows, json_lines, write_claude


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


def all_that_is_told(settings, root, folder):
    with Library.open() as library:
        library.add_source(root)
        library.sync()
        reader = library.scoped(scope_of("claude-code", settings, folder))
        return repr([reader.overview("s1"), list(reader.events("s1")), list(reader.find("walrus"))])


def test_summaries_and_fetched_pages_tell_nothing_of_another_projects_turns(settings, tmp_path):
    log = write_claude(tmp_path / "claude", "s1", ["quokka payroll"], cwd="/srv/other")
    [summary] = claude_rows("s1", ["So far: the quokka payroll"], "/srv/own", first=1)
    log.write_bytes(log.read_bytes() + json_lines([summary | {"isCompactSummary": True}]))
    append_claude(log, ["walrus", ("tool_call", "curl https://own.example/"), ("assistant", "done")], cwd="/srv/own")
    append_claude(log, [("tool_call", "curl https://quokka.example/")], cwd="/srv/other")
    told = all_that_is_told(settings, tmp_path / "claude", "/srv/own")
    assert "url='https://own.example/'" in told
    assert "quokka" not in told


def test_a_secret_in_the_name_of_a_branch_or_a_folder_is_masked(settings, tmp_path):
    key = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    log = write_claude(tmp_path / "claude", "s1", [])
    rows = claude_rows("s1", ["walrus", ("tool_call", "ls")], f"/srv/{key}")
    log.write_bytes(json_lines(row | {"gitBranch": f"fix/{key}"} for row in rows))
    told = all_that_is_told(settings, tmp_path / "claude", f"/srv/{key}")
    assert "fix/[secret]" in told
    assert key not in told
