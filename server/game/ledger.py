"""The game's SQLite file. Any number of processes may share it: each change is one transaction."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from .refusal import Refusal

Db = sqlite3.Connection
Row = sqlite3.Row

_TUNING = "(challenge = 'richness' OR {})".format(
    " OR ".join(
        f"challenge LIKE 'ladder:{name}:%'" for name in ("bloom", "goldilocks", "giants", "pacifism", "richness")
    )
)

# Each step takes the schema from its place in this list to the next version. Never edit a released one.
_MIGRATIONS = (
    (
        "CREATE TABLE players (id TEXT PRIMARY KEY, name TEXT NOT NULL, token_hash TEXT UNIQUE, joined REAL NOT NULL)",
        # Only open attempts. AUTOINCREMENT never reuses a number, so no two attempts share hidden seeds.
        """CREATE TABLE attempts (
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            player TEXT NOT NULL UNIQUE REFERENCES players,
            challenge TEXT NOT NULL,
            budget INTEGER NOT NULL,
            spent INTEGER NOT NULL DEFAULT 0 CHECK (spent BETWEEN 0 AND budget))""",
        # A wallet is the sum of these, so nothing can be paid twice.
        """CREATE TABLE bests (
            player TEXT NOT NULL REFERENCES players,
            challenge TEXT NOT NULL,
            reward INTEGER NOT NULL,
            PRIMARY KEY (player, challenge))""",
        """CREATE TABLE jobs (
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            id TEXT NOT NULL UNIQUE,
            player TEXT NOT NULL REFERENCES players,
            kind TEXT NOT NULL,
            challenge TEXT,
            attempt INTEGER,
            owner TEXT NOT NULL,
            status TEXT NOT NULL DEFAULT 'queued',
            done INTEGER NOT NULL DEFAULT 0,
            total INTEGER NOT NULL,
            request TEXT NOT NULL,
            result TEXT,
            error TEXT,
            shown TEXT)""",
        "CREATE UNIQUE INDEX one_open_job ON jobs (player) WHERE status IN ('queued', 'running')",
    ),
    (
        "ALTER TABLE players ADD COLUMN rating REAL NOT NULL DEFAULT 1500",
        "ALTER TABLE players ADD COLUMN rd REAL NOT NULL DEFAULT 350",
        "ALTER TABLE players ADD COLUMN ranked INTEGER NOT NULL DEFAULT 0",  # attempts at the ladder
        "ALTER TABLE players ADD COLUMN solved INTEGER NOT NULL DEFAULT 0",  # those that passed
    ),
    # The tuning puzzles hide a climate. An open attempt has measured another world, so it gets its budget back. A
    # finished job stays on the board, but has no worlds to watch, since a replay would not be the run that it tells of.
    (
        f"""UPDATE attempts SET spent = COALESCE((SELECT SUM(total) FROM jobs WHERE attempt = attempts.number
            AND status IN ('queued', 'running')), 0) WHERE {_TUNING}""",
        f"UPDATE jobs SET shown = json_set(shown, '$.fired', json('[]')) WHERE shown IS NOT NULL AND {_TUNING}",
    ),
)


class Ledger:
    def __init__(self, path: Path) -> None:
        self._path = path
        with self.changing() as db:
            [version] = db.execute("PRAGMA user_version").fetchone()
            if version > len(_MIGRATIONS):
                raise Refusal(
                    503, f"The game's ledger is from a newer Terrarium (schema {version}); upgrade to use it."
                )
            for statement in (statement for step in _MIGRATIONS[version:] for statement in step):
                db.execute(statement)
            db.execute(f"PRAGMA user_version = {len(_MIGRATIONS)}")

    def reading(self) -> contextlib.AbstractContextManager[Db]:
        return self._transaction("BEGIN")

    def changing(self) -> contextlib.AbstractContextManager[Db]:
        """No other change can come between what this reads and what it writes."""
        return self._transaction("BEGIN IMMEDIATE")

    @contextlib.contextmanager
    def _transaction(self, begin: str) -> Iterator[Db]:
        try:
            with contextlib.closing(sqlite3.connect(self._path, timeout=30, isolation_level=None)) as db:
                db.row_factory = Row
                db.execute(begin)
                yield db
                db.execute("COMMIT")  # after an error, closing rolls back
        except sqlite3.DatabaseError as error:
            raise Refusal(503, f"The game's ledger ({self._path.name}) cannot be used: {error}.") from error
