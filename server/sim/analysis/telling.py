"""What the experiments on causes found, in sentences that claim no more than was measured."""

from collections.abc import Sequence

from ...native.arrays import Array
from ..replies import Account, ActRow, Effect
from .verdict import ITSELF, SPLIT, Verdict


def of_cause(
    account: Account, verdict: Verdict, acts: Sequence[ActRow], twins: Array, split: tuple[int, list[str]]
) -> list[str]:
    before, after = account["population"]
    change = "rise" if after > before else "fall"
    alone = f"{len(twins)} twins, left alone from tick {account['start']:,} with other luck,"
    swings = f"changed by {twins.min():+,} to {twins.max():+,}".replace("-", "\N{MINUS SIGN}")

    def named(cause: int) -> str:
        others = {ITSELF: "the world's own course and luck", SPLIT: "a split"}
        return others.get(cause) or f"the act of tick {acts[cause]['tick']:,} ({acts[cause]['text'].rstrip('.')})"

    if verdict.rival is not None:
        return [
            f"I cannot tell the main cause from {len(twins)} seeds of luck. "
            f"The likeliest is {named(verdict.main)}, and the next {named(verdict.rival)}."
        ]
    if verdict.main >= 0:
        act = acts[verdict.main]
        return [
            f"The main cause is the act of tick {act['tick']:,}: {act['text']}",
            f"Replayed with it and without it over {len(twins)} seeds of luck, it accounts for "
            f"{act['share']:.0%} ± {act['shareMargin']:.0%} of the {change}."
            + " Other things pulled the other way."
            * ((act["share"] or 0) - (act["shareMargin"] or 0) > 1.1),
        ]
    if verdict.main == SPLIT:
        count, names = split
        return [f"The main cause is a split: {count:,} of its kind live on as {' and '.join(names)}."]
    trifles = "No intervention accounts for most of it. " * bool(acts)
    return [
        trifles
        + {
            "fluctuation": f"That is ordinary: luck alone swings as much. {alone} {swings}.",
            "own dynamics": f"The {change} was coming anyway: {alone} all {swings}.",
            "unknown": f"I cannot tell why, beyond unusual luck: {alone} {swings}, which is not what happened.",
        }[verdict.cause]
    ]


def of_untested(too_old: int, unnamed: int) -> list[str]:
    reasons = {"the timeline begins": too_old, "the species was named": unnamed}
    return [
        f"{count} earlier intervention{'s were' if count > 1 else ' was'} not tested, having come before {reason}."
        for reason, count in reasons.items()
        if count
    ]


def of_removal(account: Account, other: str, effect: Effect, kept: list[int], removed: list[int]) -> list[str]:
    found = (
        f"Over {len(kept)} seeds of luck, {account['who']} ends at {_range(kept)} with {other}, "
        f"and at {_range(removed)} if that is culled at tick {account['start']:,}."
    )
    if abs(effect["effect"]) <= effect["margin"]:
        return [found, "I cannot tell that difference from luck."]
    makes = f"{abs(effect['effect']):,} ± {effect['margin']:,} {'more' if effect['effect'] > 0 else 'fewer'}"
    before, after = account["population"]
    change, share = "rise" if after > before else "fall", effect["share"] or 0
    if share <= 0:
        return [found, f"With it there are {makes}" + f", so it worked against the {change}" * (share < 0) + "."]
    part = f"{share:.0%} of the {change}" if share < 1 else f"as much as the whole {change}, or more"
    return [found, f"With it there are {makes}, which is {part}."]


def _range(counts: list[int]) -> str:
    return f"{min(counts):,}" + f" to {max(counts):,}" * (min(counts) < max(counts))
