"""Attempts, budgets, wallets and ratings. Each function works inside its caller's transaction."""

from typing import Any

from .catalogue import challenge_named
from .challenges import Challenge
from .ledger import Db, Row
from .rating import ESTABLISHED, Rating
from .refusal import Refusal

# Anyone may take a name that is taken. `namesake` counts from 1 among those who share one, in order of joining.
PLAYERS = "(SELECT *, ROW_NUMBER() OVER (PARTITION BY lower(name) ORDER BY joined) AS namesake FROM players) AS players"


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


def standing_of(player: Row) -> dict[str, Any]:
    record = {"ranked": player["ranked"], "solved": player["solved"], "provisional": player["ranked"] < ESTABLISHED}
    return rating_in(player).wire() | record


def rating_in(player: Row) -> Rating:
    return Rating(player["rating"], player["rd"])


def player_row(db: Db, player: str) -> Row:
    row: Row = db.execute("SELECT * FROM players WHERE id = ?", (player,)).fetchone()
    return row


def settle(db: Db, attempt: Row, passed: bool, score: float) -> dict[str, Any]:
    """End an attempt, and pay whatever it earned beyond the player's best."""
    player, challenge = attempt["player"], challenge_named(attempt["challenge"])
    remaining = budget_of(attempt)["remaining"]
    reward = challenge.bounty + remaining // 1000 if passed else 0
    credited = max(reward - wallet_of(db, player)["best"].get(challenge.prize, 0), 0)
    if credited:
        db.execute("INSERT OR REPLACE INTO bests VALUES (?, ?, ?)", (player, challenge.prize, reward))
    moved = close_attempt(db, attempt, passed, score, remaining / attempt["budget"])
    verdict = f"Passed, for {reward}; your wallet gains {credited}." if passed else "Failed: the attempt pays nothing."
    if moved:
        verdict += " Your rating goes from {before} to {after}.".format(**moved["rating"])
    paid = {"graded": True, "reward": reward, "credited": credited, "wallet": wallet_of(db, player)}
    return paid | {"verdict": verdict} | moved


def close_attempt(db: Db, attempt: Row, passed: bool = False, score: float = 0, unspent: float = 0) -> dict[str, Any]:
    """By default as abandoned. For a ranked attempt, the reply holds how the rating moved."""
    db.execute("DELETE FROM attempts WHERE number = ?", (attempt["number"],))
    challenge = challenge_named(attempt["challenge"])
    if not challenge.ranked:
        return {}
    before = rating_in(player_row(db, attempt["player"]))
    after = before.after(challenge.difficulty, passed, score, unspent)
    query = "UPDATE players SET rating = ?, rd = ?, ranked = ranked + 1, solved = solved + ? WHERE id = ?"
    db.execute(query, (*after, passed, attempt["player"]))
    return {
        "rating": {
            "before": round(before.rating),
            "after": round(after.rating),
            "delta": round(after.rating - before.rating, 1),
            "rd": round(after.rd),
            "tier": after.tier,
            "expected": round(before.expected(challenge.difficulty), 2),
        }
    }


def leaderboard(db: Db, by: str, most: int = 100) -> list[dict[str, Any]]:
    """By rating, established players come first, then provisional ones, then those who have yet to try the ladder."""
    order = {"tokens": "tokens DESC", "rating": f"ranked < {ESTABLISHED}, ranked = 0, rating DESC"}[by]
    query = f"""SELECT players.*, COALESCE(SUM(reward), 0) AS tokens FROM {PLAYERS} LEFT JOIN bests ON player = id
        GROUP BY id ORDER BY {order}, joined LIMIT ?"""
    rows = db.execute(query, (most,))
    return [{name: row[name] for name in ("name", "namesake", "tokens")} | standing_of(row) for row in rows]
