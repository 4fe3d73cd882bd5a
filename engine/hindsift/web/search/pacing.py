"""Token buckets and cooldowns, shared by all of Hindsift's processes."""

import asyncio
import math
import sqlite3
import time
from collections import defaultdict
from collections.abc import Sequence

from hindsift.i18n import pack_message, tr, unpack_message
from hindsift.web.errors import Blocked
from hindsift.web.providers.base import Pace
from hindsift.web.search.state_db import StateDatabase

_LONGEST_COOLDOWN = 86_400


class Pacer:
    def __init__(self, state_db: StateDatabase) -> None:
        self._state_db = state_db
        self._queues: defaultdict[tuple[str, int], asyncio.Lock] = defaultdict(asyncio.Lock)
        # Requests set off one by one. Dozens at once crowd the loop just when the first reply needs it.
        self._gate = asyncio.Lock()

    async def wait_turn(self, account: str, paces: Sequence[Pace], longest: float, *, despite_cooldown: bool) -> None:
        """Returns when a request may go. Nothing is reserved while waiting, so cancelling costs no token."""
        async with self._queues[account, len(paces)]:
            while True:
                async with self._gate:
                    wait, reason = await self._state_db.run(lambda db: _take(db, account, paces, despite_cooldown))
                if not wait:
                    return
                if wait > longest:
                    raise Blocked(_refusal(wait, reason), wait=0)
                await asyncio.sleep(wait)

    def cool_down(self, account: str, seconds: float, reason: str) -> None:
        now = time.time()
        row = (account, now, now + min(seconds, _LONGEST_COOLDOWN), pack_message(reason))

        def write(db: sqlite3.Connection) -> None:
            db.execute(
                "DELETE FROM rests WHERE account = ? AND (since > ? OR until < ?)", (account, time.time(), row[2])
            )
            db.execute("INSERT OR IGNORE INTO rests VALUES (?, ?, ?, ?)", row)  # a longer cooldown stands

        self._state_db.submit(write)

    def end_cooldown(self, account: str) -> None:
        self._state_db.submit(lambda db: db.execute("DELETE FROM rests WHERE account = ?", (account,)))


def _refusal(wait: float, reason: str) -> str:
    seconds = math.ceil(wait)
    if reason:
        return tr("{reason} It is left to rest for {seconds} s more.", reason=unpack_message(reason), seconds=seconds)
    return tr("Hindsift keeps to this provider's rate limit. Try again in {seconds} s.", seconds=seconds)


def _take(db: sqlite3.Connection, account: str, paces: Sequence[Pace], despite_cooldown: bool) -> tuple[float, str]:
    """Take a token from every bucket, or say how long to wait and, for a cooldown, why."""
    now = time.time()
    # A time in the future means that the clock was set back; such records count for nothing.
    cooldown = db.execute("SELECT until, reason FROM rests WHERE account = ? AND since <= ?", (account, now)).fetchone()
    until, reason = cooldown or (0, "")
    if until > now and not despite_cooldown:
        return until - now, reason
    levels = {f"{account}/{pace.bucket}": _level(db, f"{account}/{pace.bucket}", pace, now) for pace in paces}
    if wait := max(wait for _, _, wait in levels.values()):
        return wait, ""
    for pace, (bucket, (tokens, spent, _)) in zip(paces, levels.items(), strict=True):
        db.execute("REPLACE INTO buckets VALUES (?, ?, ?, ?)", (bucket, tokens - 1, now, spent + 1))
        db.execute("REPLACE INTO sent VALUES (?, ?, ?)", (bucket, spent + 1, now))
        db.execute("DELETE FROM sent WHERE bucket = ? AND number <= ?", (bucket, spent + 1 - _allowance(pace)))
    return 0, ""


def _level(db: sqlite3.Connection, bucket: str, pace: Pace, now: float) -> tuple[float, int, float]:
    """The tokens in a bucket, the requests that it has let go, and the wait for the next."""
    rate = pace.per_minute / 60
    stored = db.execute("SELECT tokens, at, spent FROM buckets WHERE bucket = ?", (bucket,)).fetchone()
    tokens, at, spent = stored or (pace.burst, now, 0)
    tokens = min(pace.burst, tokens + (now - at) * rate) if at <= now else pace.burst
    # A full bucket and its refill would pass more in one minute than services allow, so the minute is counted too.
    oldest = db.execute(
        "SELECT at FROM sent WHERE bucket = ? AND number = ? AND at <= ?", (bucket, spent + 1 - _allowance(pace), now)
    ).fetchone()
    return tokens, spent, max(0, (1 - tokens) / rate, oldest[0] + 60 - now if oldest else 0)


def _allowance(pace: Pace) -> int:
    return max(pace.burst, math.ceil(pace.per_minute))
