from hindsift.sessions.store.database import Database
from hindsift.sessions.upkeep.file_watcher import Changes
from tests.support.logs import append_claude, write_claude


def test_a_recent_log_is_followed_once_where_the_system_reports_nothing(read, claude, home):
    log = write_claude(claude, "s1", ["walrus"])
    read(claude)
    changes, database, taken = Changes(), Database(home), []
    for grows in (False, True, False):
        if grows:
            append_claude(log, ["more"])
        changes.poll_recent_logs(database)
        taken.append(changes.take())
    database.close()
    assert taken == [set(), {str(log)}, set()]
