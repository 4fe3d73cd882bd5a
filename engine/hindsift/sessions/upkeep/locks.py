"""The locks by which processes and threads take turns at upkeep. The system releases one when its holder dies."""

from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from hindsift.system.state_folder import write_failure

_GLANCE_SECONDS = 0.01  # another task may hold the lock for an instant, only to look at it


def upkeep_lock(home: Path) -> BaseFileLock:
    """Held for the length of one task."""
    return FileLock(home / "upkeep.lock", mode=0o600)


def embedding_lock(home: Path) -> BaseFileLock:
    """Vectors take long to make, and new messages must not wait for them."""
    return FileLock(home / "embedding.lock", mode=0o600)


def erasing_lock(home: Path) -> BaseFileLock:
    """Held by a task that erases, from when it begins to wait. All other tasks give way to it."""
    return FileLock(home / "erasing.lock", mode=0o600)


def is_erasure_waiting(home: Path) -> bool:
    lock = erasing_lock(home)
    if is_free := try_to_acquire(lock, _GLANCE_SECONDS):
        lock.release()
    return not is_free


def try_to_acquire(lock: BaseFileLock, seconds: float = 0) -> bool:
    try:
        lock.acquire(timeout=seconds, poll_interval=seconds)
    except Timeout:
        return False
    except OSError as error:
        raise write_failure(Path(lock.lock_file), error) from error
    return True
