"""A job's life in the ledger. It is paid for when queued, and ends exactly once."""

import json
import secrets
from dataclasses import asdict
from typing import Any

from . import economy
from .judge import Finding
from .ledger import Db, Row
from .refusal import Refusal

MAX_OPEN = 32
KEPT = 1000
OPEN = "status IN ('queued', 'running')"


def open_job(db: Db, player: str) -> Row | None:
    job: Row | None = db.execute(f"SELECT * FROM jobs WHERE player = ? AND {OPEN}", (player,)).fetchone()
    return job


def require_idle(db: Db, player: str) -> None:
    if job := open_job(db, player):
        raise Refusal(409, f"Your job {job['id']} has not ended: wait for it, or cancel it.")


def find(db: Db, job_id: str) -> Row:
    job: Row | None = db.execute(
        "SELECT * FROM jobs WHERE id = ?", (job_id.encode(errors="replace").decode(),)
    ).fetchone()
    if job is None:
        raise Refusal(404, f"There is no such job; only the last {KEPT} are kept.")
    return job


def add(
    db: Db, player: str, kind: str, challenge: str | None, attempt: Row | None, ticks: int, request: str, owner: str
) -> str:
    if db.execute(f"SELECT COUNT(*) FROM jobs WHERE {OPEN}").fetchone()[0] >= MAX_OPEN:
        raise Refusal(429, f"The queue is full, with {MAX_OPEN} jobs: try again shortly.")
    if attempt:
        economy.charge(db, attempt, ticks)
    return _insert(db, player, kind, challenge, attempt, ticks, request, owner)


def note_guess(db: Db, attempt: Row, passed: bool, knob_correct: bool) -> None:
    """For the board, which is told neither the guess nor the truth."""
    wrong = "the right knob, and the wrong value" if knob_correct else "the wrong knob"
    shown = {"summary": "passed: it named the secret change" if passed else f"failed: {wrong}", "curves": []}
    job_id = _insert(db, attempt["player"], "guess", attempt["challenge"], attempt, 0, "{}", "")
    db.execute("UPDATE jobs SET status = 'done', result = '{}', shown = ? WHERE id = ?", (json.dumps(shown), job_id))


def _insert(
    db: Db, player: str, kind: str, challenge: str | None, attempt: Row | None, ticks: int, request: str, owner: str
) -> str:
    job_id = f"job_{secrets.token_hex(16)}"
    number = db.execute(
        "INSERT INTO jobs (id, player, kind, challenge, attempt, total, request, owner) VALUES (?,?,?,?,?,?,?,?)",
        (job_id, player, kind, challenge, attempt["number"] if attempt else None, ticks, request, owner),
    ).lastrowid
    db.execute(f"DELETE FROM jobs WHERE number <= ? AND NOT {OPEN}", ((number or 0) - KEPT,))
    return job_id


def advance(db: Db, job_id: str, done: int) -> bool:
    """Mark it as running. False if it has ended meanwhile."""
    return (
        db.execute(f"UPDATE jobs SET status = 'running', done = ? WHERE id = ? AND {OPEN}", (done, job_id)).rowcount > 0
    )


def fail(db: Db, job_id: str, reason: str, refund: bool) -> None:
    job = find(db, job_id)
    if job["status"] in ("queued", "running"):
        if job["attempt"]:
            economy.refund(db, job["attempt"], job["total"] * refund)
            reason += " Its ticks were refunded." if refund else " Its ticks stay spent."
        db.execute("UPDATE jobs SET status = 'error', error = ? WHERE id = ?", (reason, job_id))


def finish(db: Db, job_id: str, finding: Finding) -> None:
    job = find(db, job_id)
    if job["status"] != "running":
        return
    attempt = economy.open_attempt(db, job["player"]) if job["attempt"] else None
    reply = finding.reply | {"challenge": job["challenge"], "ticksUsed": job["total"]}
    reply |= {"mode": "graded", "budget": economy.budget_of(attempt)} if attempt else {"mode": "practice"}
    if attempt and job["kind"] == "score":
        reply |= economy.settle(db, attempt, reply["pass"], reply["avgScore"])
    shown = json.dumps(asdict(finding) | {"reply": None}) if finding.summary else None
    query = "UPDATE jobs SET status = 'done', done = total, result = ?, shown = ? WHERE id = ?"
    db.execute(query, (json.dumps(reply), shown, job_id))


def wire(job: Row) -> dict[str, Any]:
    progress = {"done": job["done"], "total": job["total"], "unit": "ticks"}
    reply = {"jobId": job["id"], "kind": job["kind"], "status": job["status"], "progress": progress}
    if job["status"] == "done":
        return reply | {"result": json.loads(job["result"])}
    return reply | ({"error": job["error"]} if job["error"] else {"poll": f"/jobs/{job['id']}"})
