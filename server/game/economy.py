"""Attempts, budgets and wallets. Each function works inside its caller's transaction."""

from typing import Any

from .challenges import CHALLENGES, Challenge
from .ledger import Db, Row
from .refusal import Refusal


def open_attempt(db: Db, player: str) -> Row | None:
    attempt: Row | None = db.execute("SELECT * FROM attempts WHERE player = ?", (player,)).fetchone()
    return attempt


def key_of(attempt: Row) -> str:
    """What its hidden values are drawn by."""
    return f"{attempt['player']} {attempt['number']}"


def begin_attempt(db: Db, player: str, challenge: Challenge) -> None:
    if attempt := open_attempt(db, player):
        raise Refusal(409, f"Your attempt at {attempt['challenge']} is still open: finish or abandon it first.")
    db.execute(
        "INSERT INTO attempts (player, challenge, budget) VALUES (?, ?, ?)", (player, challenge.id, challenge.budget)
    )


def drop_attempt(db: Db, attempt: Row) -> None:
    db.execute("DELETE FROM attempts WHERE number = ?", (attempt["number"],))


def budget_of(attempt: Row) -> dict[str, int]:
    return {"spent": attempt["spent"], "remaining": attempt["budget"] - attempt["spent"], "of": attempt["budget"]}


def charge(db: Db, attempt: Row, ticks: int) -> None:
    if ticks > (remaining := budget_of(attempt)["remaining"]):
        raise Refusal(402, f"That costs {ticks} ticks and {remaining} are left: ask for less, or abandon the attempt.")
    db.execute("UPDATE attempts SET spent = spent + ? WHERE number = ?", (ticks, attempt["number"]))


def refund(db: Db, attempt: int | None, ticks: int) -> None:
    db.execute("UPDATE attempts SET spent = spent - ? WHERE number = ?", (ticks, attempt))


def wallet_of(db: Db, player: str) -> dict[str, Any]:
    best = dict(map(tuple, db.execute("SELECT challenge, reward FROM bests WHERE player = ?", (player,))))
    return {"tokens": sum(best.values()), "best": best}


def settle(db: Db, attempt: Row, passed: bool) -> dict[str, Any]:
    """End an attempt, and pay whatever it earned beyond the player's best."""
    player, name = attempt["player"], attempt["challenge"]
    reward = CHALLENGES[name].bounty + budget_of(attempt)["remaining"] // 1000 if passed else 0
    credited = max(reward - wallet_of(db, player)["best"].get(name, 0), 0)
    if credited:
        db.execute("INSERT OR REPLACE INTO bests VALUES (?, ?, ?)", (player, name, reward))
    drop_attempt(db, attempt)
    verdict = f"Passed, for {reward}; your wallet gains {credited}." if passed else "Failed: the attempt pays nothing."
    return {"graded": True, "reward": reward, "credited": credited, "wallet": wallet_of(db, player), "verdict": verdict}


def leaderboard(db: Db, most: int = 100) -> list[dict[str, Any]]:
    query = """SELECT name, COALESCE(SUM(reward), 0) AS tokens FROM players LEFT JOIN bests ON player = id
        GROUP BY id ORDER BY tokens DESC, joined LIMIT ?"""
    return [dict(row) for row in db.execute(query, (most,))]
