import shutil
import subprocess
from pathlib import Path

import pytest

from hindsift.agents.sharing import scope_of
from hindsift.sessions.scope import Scope
from hindsift.sessions.work.projects import project_name
from hindsift.sessions.work.titles import title_from
from tests.support.libraries import files_holding
from tests.support.logs import append_claude, write_claude
from tests.support.work import run, write


@pytest.mark.parametrize(
    ("prompts", "title"),
    [
        (
            ["Implement the following plan:\n\n# Plan: Return connections\n\n## Context\nThey leak."],
            "Return connections",
        ),
        (["Implement the following plan:\n\n# Plan\n\n## Context\nConnections leak."], "Connections leak."),
        (["请按照以下计划实现：\n# 计划：归还连接\n……"], "归还连接"),
        (["hi", "Hello there!", "/model opus", "2", "why does it hang?"], "why does it hang?"),
        (["你好", "继续吧", "下单测试卡住"], "下单测试卡住"),
        (["[Image #1]", "[Image #1] what is this error"], "what is this error"),
        (["You are a careful reviewer. Review the cart."], "Review the cart."),
        (["/review 167"], "/review 167"),
        (["fix this:\n# a comment\nx = 1"], "fix this: # a comment x = 1"),
        (["hi", "ok"], "hi"),
    ],
)
def test_a_title_is_the_first_real_request(prompts, title):
    assert title_from(prompts) == title


def test_a_live_session_takes_its_title_when_the_request_comes(library, claude, read):
    log = write_claude(claude, "s1", ["hi", "Hello."])
    titles = []
    for more in (["mend the cart", "Done."], ["and the till", "Done."], []):
        read(claude)
        titles.append(library.session("s1").title)
        append_claude(log, more)
    assert titles == ["hi", "mend the cart", "mend the cart"]


@pytest.mark.parametrize(
    "folder",
    [
        "/home/dev/shop",
        "/home/dev/shop/.worktrees/2",
        "/home/dev/shop/.worktrees/me/fix-pool/src",
        "/home/dev/shop/.claude/worktrees/calm-otter",
        "/home/dev/shop.worktrees/fix",
        "/Users/dev/.codex/worktrees/1a2b/shop",
        "/Users/dev/.cursor/worktrees/shop/abc",
        "/Users/dev/conductor/workspaces/shop/oslo",
        "C:\\Users\\dev\\shop\\.worktrees\\1",
    ],
)
def test_a_folder_that_is_gone_is_named_by_its_path(folder):
    assert project_name(None, folder) == "shop"


def test_clones_that_are_gone_are_known_by_what_their_logs_show(library, worked):
    worked("pushed", ["Push", run("git push", "To github.com:acme/shop.git\n   1a..2b  main")], cwd="/home/dev/second")
    worked("tree", ["Look"], cwd="/home/dev/second/.worktrees/1")
    worked("visitor", ["Push", run("cd ../shop && git push", "To github.com:acme/shop.git")], cwd="/home/dev/blog")
    for name in ("third", "shop"):
        worked(name, ["Edit", write(f"/home/dev/{name}/src/shop/cart.py", "a")], cwd=f"/home/dev/{name}")
    for name in ("app", "site"):
        worked(name, ["Edit", write(f"/home/dev/{name}/src/app/page.tsx", "a")], cwd=f"/home/dev/{name}")
    assert {each.name: each.sessions for each in library.projects()} == {"shop": 4, "blog": 1, "app": 1, "site": 1}


def test_a_title_from_another_projects_turn_is_not_shown_to_an_agent(library, worked):
    worked("s1", ["hi", Path("/home/dev/payroll"), "Raise the salaries"])
    assert library.session("s1").title == "Raise the salaries"
    agent = library.scoped(Scope(None, ("/home/dev/shop",)))
    assert [agent.session("s1").title, *(hit.title for hit in agent.find("hi"))] == ["hi", "hi"]


def git(folder, *words):
    folder.mkdir(parents=True, exist_ok=True)
    identity = ["-c", "user.name=Dev", "-c", "user.email=dev@example.org"]
    subprocess.run(["git", *identity, *map(str, words)], cwd=folder, check=True, capture_output=True)


@pytest.fixture
def shop(tmp_path):
    git(tmp_path / "shop", "init")
    git(tmp_path / "shop", "commit", "--allow-empty", "-m", "Start")
    return tmp_path / "shop"


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_tells_worktrees_and_clones_from_namesakes_even_once_they_are_deleted(
    library, worked, shop, tmp_path, home
):
    git(shop, "worktree", "add", tmp_path / "1")
    git(tmp_path, "clone", shop, "copy")
    (shop / "src").mkdir()
    for owner in ("work", "play"):
        git(tmp_path / owner / "api", "init")
    git(tmp_path / "work/api", "remote", "add", "origin", "https://me:hunter2pass@example.org/acme/api.git")
    folders = ["shop", "shop/src", "1", "copy", "work/api", "play/api"]
    for number, folder in enumerate(folders):
        worked(f"s{number}", ["Look around"], cwd=tmp_path / folder)
    shutil.rmtree(tmp_path / "1")
    library.rebuild()
    assert [library.session(f"s{number}").project for number in range(6)] == ["shop"] * 4 + ["acme/api", "play/api"]
    assert not files_holding(home, "hunter2pass")
    library.forget("s4")
    assert not files_holding(home, "acme/api")


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_an_agent_sees_neither_a_nested_repository_nor_a_clone(library, worked, shop, settings, tmp_path):
    git(shop, "worktree", "add", shop / ".worktrees/1")
    git(shop, "worktree", "add", tmp_path / "beside")
    for nested in ("vendor/lib", "gone"):
        git(shop / nested, "init")
    (shop / "vendor/lib/src").mkdir()
    for name in ("", ".worktrees/1", "deleted/folder", "vendor/lib/src", "gone", "../beside"):
        worked(f"in-{name.replace('/', '-').replace('.', '')}", ["Look around"], cwd=(shop / name).resolve())
    shutil.rmtree(shop / "gone")

    def visible(cwd):
        reader = library.scoped(scope_of("claude-code", settings, str(cwd), library.repositories()))
        assert {hit.session_id for hit in reader.find("around")} == {each.session_id for each in reader.sessions()}
        return {session.session_id for session in reader.sessions()}

    assert visible(shop) == {"in-", "in-worktrees-1", "in-deleted-folder"}
    assert visible(shop / "vendor/lib") == {"in-vendor-lib-src"}
