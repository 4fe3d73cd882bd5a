import pytest

from hindsift import Library
from hindsift.sessions.sources import claude_code
from tests.support.logs import claude_rows, json_lines, write_claude


@pytest.mark.parametrize("restore_first", [True, False])
def test_a_subagent_that_a_backup_knows_by_its_former_id_is_there_once(
    library, read, claude, tmp_path, monkeypatch, restore_first
):
    folder = write_claude(claude, "s1", ["delegate"]).with_suffix("") / "subagents"
    folder.mkdir(parents=True)
    for name in ("agent-a1", "agent-a2"):
        rows = [row | {"isSidechain": True, "sessionId": "s1"} for row in claude_rows(name, [f"task of {name}"])]
        (folder / f"{name}.jsonl").write_bytes(json_lines(rows))
    with monkeypatch.context() as patch, Library.open(tmp_path / "earlier") as earlier:
        patch.setattr(claude_code, "subagent_id", lambda agent, parent: agent)
        earlier.add_source(claude)
        earlier.sync()
        earlier.backup(tmp_path / "backup.zip")
    (folder / "agent-a2.jsonl").unlink()
    if not restore_first:
        read(claude)
    library.restore(tmp_path / "backup.zip")
    read(claude)
    assert sorted(each.session_id for each in library.subagents("s1")) == ["agent-a1@s1", "agent-a2"]
