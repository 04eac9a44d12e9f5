"""The report and the baseline, as text for a terminal."""

from collections.abc import Iterator
from typing import Any


def report_lines(brain: dict[str, Any]) -> Iterator[str]:
    yield f"Brain: {brain['label']}"
    yield (
        f"  {brain['decisions']:,} decisions, of which {brain['skipped']:,} skipped on a fault;"
        f" {brain['classifications']:,} classifications; {brain['discarded']:,} requests discarded as stale"
    )
    if brain["overrideRate"] is not None:
        yield f"  Override rate {brain['overrideRate']:.1%}; top choices overruled: {_counted(brain['overruled'])}"
        yield f"  Pressed: {_counted(brain['controls'])}"
    if tokens := brain["tokens"]:
        yield f"  Tokens: {tokens['input']:,} in and {tokens['output']:,} out, over {tokens['requests']:,} requests"
    else:
        yield "  Tokens: none reported"
    if latency := brain["latency"]:
        yield f"\nLatency against request size ({brain['brain']})"
        yield f"  {'request':<12}{'requests':>10}{'median ms':>12}{'p95 ms':>10}"
        sizes = [(f"{each['fromBytes'] // 1000}-{each['toBytes'] // 1000} kB", each) for each in latency["bySize"]]
        for name, each in [*sizes, ("all", latency)]:
            yield f"  {name:<12}{each['requests']:>10,}{each['medianMs']:>12.2f}{each['p95Ms']:>10.2f}"
        if latency["msPerKilobyte"] is not None:
            yield f"  Slope: {latency['msPerKilobyte']:+.3f} ms a kB"
    for standard in brain["judgments"].values():
        yield f"\n{standard['title']} ({brain['brain']}; {standard['descriptions']:,} different)"
        yield from _standard_lines(standard)


def _standard_lines(standard: dict[str, Any]) -> Iterator[str]:
    yield f"  {'':<12}{'judgments':>10}{'right':>8}{'majority':>10}{'Brier':>8}{'ECE':>8}"
    for aspect, marks in standard["aspects"].items():
        yield (
            f"  {aspect:<12}{marks['judgments']:>10,}{marks['accuracy']:>8.1%}{marks['majority']:>10.1%}"
            f"{marks['brier']:>8.3f}{marks['calibrationError']:>8.3f}"
        )
    yield f"  {'calibration':<12}{'judgments':>10}{'said':>8}{'true':>10}"
    for each in standard["aspects"]["all"]["calibration"]:
        yield f"  {'':<12}{each['judgments']:>10,}{each['predicted']:>8.1%}{each['observed']:>10.1%}"
    for each in standard["mistakes"]:
        yield f"  Judged {each['text']!r} {'not ' * each['truth']}{each['aspect']}, {each['times']:,} times"


def baseline_lines(result: dict[str, Any]) -> Iterator[str]:
    yield f"{result['species']}: the mock lived longer on {result['mockOutlives']} of {result['seeds']} seeds"
    for name in ("mock", "random"):
        lives = result[name]
        yield (
            f"  {name:<7}median {lives['median']:g} steps ({lives['shortest']} to {lives['longest']}),"
            f" {lives['alive']} alive at step {result['steps']}; deaths: {_counted(lives['deaths'])}"
        )


def _counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items()) or "none"
