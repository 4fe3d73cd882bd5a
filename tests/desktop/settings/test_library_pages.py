import asyncio
import threading

from PySide6.QtWidgets import QLabel, QLineEdit

from hindsift.errors import Cancelled
from hindsift.sessions.options import PAUSED
from hindsift.sessions.records import Progress
from hindsift_desktop.settings.index import _doing
from hindsift_desktop.settings.job import JobBar
from tests.desktop.browsing import click, prompt, shown, until
from tests.support.logs import write_dsh


def texts(widget):
    return "\n".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def test_sources_are_added_kept_and_removed(page, library, tmp_path, qtbot):
    sources = page("sources")
    until(qtbot, lambda: "No sources yet" in texts(sources))
    sources.add_path(tmp_path)
    until(qtbot, sources.problem.text)

    log = write_dsh(tmp_path, "one", ["A question", "An answer"])
    sources.add_path(tmp_path)
    (row,) = until(qtbot, lambda: sources.rows).values()
    library.sync()
    until(qtbot, lambda: row.count.text() == "1 session")
    row.keep.click()
    until(qtbot, lambda: library.sources()[0].keep)
    row.talk_only.click()
    assert not row.talk_only.isChecked()
    click(qtbot, prompt(qtbot).confirm)
    until(qtbot, lambda: library.sources()[0].talk_only and row.talk_only.isChecked())
    click(qtbot, row.remove)
    click(qtbot, prompt(qtbot).confirm)
    until(qtbot, lambda: not sources.rows)
    assert not library.sources() and log.exists()


def test_the_index_is_refreshed_rebuilt_and_deleted(page, library, tmp_path, qtbot):
    def run(action, closing_words):
        click(qtbot, action)
        until(qtbot, lambda: not index.job.running)
        assert closing_words in index.job.status.text()

    write_dsh(tmp_path, "one", ["A question", "An answer"])
    broken = write_dsh(tmp_path, "two", ["Lost"])
    broken.write_bytes(b"not a log\n")
    library.add_source(tmp_path)
    index = page("index")
    run(index.refresh, "up to date")
    until(qtbot, lambda: [figure.text() for figure in index.figures[:2]] == ["1", "2"])
    assert str(broken) in texts(index.unreadable)
    run(index.rebuild, "rebuilt")
    assert library.find("question")

    click(qtbot, index.delete)
    run(prompt(qtbot).confirm, "deleted")
    until(qtbot, lambda: index.state.title.text() == "Indexing is paused")
    assert library.settings.get(PAUSED) and not library.find("question")


def test_progress_is_told_in_its_own_unit():
    assert _doing(Progress("indexing", 2_000_000, 15_000_000)).endswith("MB")
    assert _doing(Progress("deleting", 2, 15)) == "Erasing sessions: 2 of 15"


def test_a_job_shows_progress_and_stops_on_cancel_or_quit(services, qtbot):
    stopped = threading.Semaphore(0)

    def work(report, stop):
        report("Half", 3_000_000_000, 6_000_000_000)
        stop.wait(60)
        stopped.release()
        raise Cancelled("Stopped.")

    job = shown(qtbot, JobBar(services))
    job.start("Starting", work)
    until(qtbot, lambda: job.status.text() == "Half")
    assert job.bar.value() * 2 == job.bar.maximum()
    click(qtbot, job.cancel)
    until(qtbot, lambda: job.status.text() == "Cancelled." and stopped.acquire(blocking=False))

    job.start("Starting", work)
    until(qtbot, lambda: job.status.text() == "Half")
    closing = asyncio.ensure_future(services.close())
    until(qtbot, closing.done)
    assert stopped.acquire(timeout=30)


def test_another_machines_home_is_named_when_it_is_added_and_can_be_renamed(page, library, tmp_path, qtbot):
    write_dsh(tmp_path / "laptop/.dsh", "one", ["A question", "An answer"])
    sources = page("sources")
    sources.add_home(tmp_path / "laptop")
    click(qtbot, prompt(qtbot).confirm)
    until(qtbot, lambda: "DeepSeek Harness on laptop" in texts(sources))
    click(qtbot, next(iter(sources.rows.values())).rename)
    question = prompt(qtbot)
    question.findChild(QLineEdit).setText("desk")
    click(qtbot, question.confirm)
    until(qtbot, lambda: "DeepSeek Harness on desk" in texts(sources))
