"""`terrarium laws`."""

from pathlib import Path
from typing import Annotated

import typer

from .options import laws_in


def laws(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="Python files of your own laws.")
    ] = None,
    preset: Annotated[str, typer.Option(help="The world to try them in.")] = "reef",
    ticks: Annotated[int, typer.Option(min=1, help="How long to try them for.")] = 600,
) -> None:
    """List the built-in laws, or check your own: that they run, repeat themselves, and keep no state aside."""
    from ..sim.laws import LAWS

    if not files:
        for law in LAWS:
            print(f"{law.name:<10} {law.reason}")
        return
    own = laws_in(files)
    from ..sim.analysis.law_check import check_laws

    sim = check_laws(own, preset, ticks)
    [now] = sim.present()
    for manifest in sim.declared.manifests:
        print(f"{manifest.name} ran {ticks:,} ticks, the same through copies and on two threads. It declares:")
        for part in manifest.parts:
            ending = (
                f"{'mean ' * (part.kind == 'gene')}{now[part.name]:.4g} at the end"
                if part in sim.declared.measures
                else ""
            )
            print(f"  {part.kind:<10} {part.name:<28} {ending}".rstrip())
