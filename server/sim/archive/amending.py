"""Opening a stored world with laws: those that it names, perhaps since changed, and perhaps further ones."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...common.errors import InputError
from ...native.arrays import Array
from ..brain.layout import MUSCLES, Brain
from ..brain.weights import stored_weights
from ..brain.wires import flattened, refitted
from ..core.constants import Flow
from ..core.state import living
from ..custom.law import Law, manifest_of
from ..custom.manifest import Declared, Manifest, Part
from ..records.taxonomy import ACCOUNTS
from .packing import Parts, pack
from .unpacking import unpack


class _Absent(Law):
    """Stands for a law whose code is not here, so that its world can be looked at and kept, but not run."""

    def tick(self, world: object) -> None:
        raise InputError("a save holds no code, so start Terrarium with --law FILE to go on, or make a new world")


def missing_laws(declared: Declared, laws: Sequence[Law]) -> list[str]:
    return [law.name for law in declared.manifests if law.name not in {each.name for each in laws}]


def named(laws: Sequence[str]) -> str:
    return f"the law{'s' * (len(laws) > 1)} {', '.join(laws)}"


def dormant(parts: Parts, laws: Sequence[Law]) -> Parts | None:
    """If some of its laws are not among these, the world as it is, unable to run."""
    missing = missing_laws(parts.declared, laws)
    absent = (type("Absent", (_Absent,), {"name": missing[0]})() for _ in parts.declared.manifests)
    return replace(parts, laws=tuple(absent)) if missing else None


def with_laws(parts: Parts, laws: Sequence[Law], warn: Callable[[str], object], adding: bool = True) -> Parts:
    """Without `adding`, the laws that it does not name are left out."""
    if missing := missing_laws(parts.declared, laws):
        raise InputError(
            f"This world runs under {named(missing)}, and a save holds no code. "
            "Start Terrarium with --law FILE, or in Python give laws=[...]."
        )
    old = {manifest.name: manifest for manifest in parts.declared.manifests}
    places = {name: place for place, name in enumerate(old)}
    chosen = sorted((law for law in laws if adding or law.name in old), key=lambda law: places.get(law.name, len(old)))
    declared = Declared(map(manifest_of, chosen))
    if declared.manifests == parts.declared.manifests:
        return replace(parts, laws=tuple(chosen))

    amended = unpack(_amended(parts, declared), chosen)
    for manifest in declared.manifests:
        if news := _news(old.get(manifest.name), manifest):
            amended.event_log.record(amended.tick, "law", news, manifest.name)
            amended.edit_log.since = amended.tick
            if manifest.name in old:
                warn(news)
    for name, value in amended.rules.items():
        if (before := parts.rules.get(name, value)) != value:
            amended.event_log.record_rule(amended.tick, name, (before, value), "", 0)
            amended.edit_log.since = amended.tick
            warn(f"{name} was {before:g} and is now {value:g}, because its law has changed.")
    return amended


def without_laws(parts: Parts) -> Parts:
    return unpack(_amended(parts, Declared()))


def _news(old: Manifest | None, new: Manifest) -> str:
    if old is None:
        return f"The law {new.name} came into force."
    if (old.version, old.digest) == (new.version, new.digest):
        return ""
    versions = f", from version {old.version} to {new.version}" * (old.version != new.version)
    text = f"The law {new.name} has changed since this world was saved{versions}, so its future will differ."
    kept = {(part.kind, part.name) for part in new.parts}
    gone = [part.name for part in old.parts if part.kind != "knob" and (part.kind, part.name) not in kept]
    return f"{text} It no longer has {', '.join(gone)[:250]}." if gone else text


def _amended(parts: Parts, new: Declared) -> dict[str, Any]:
    """What both sets of laws have is kept, by name. The rest starts anew, with brains wired to none of it."""
    old, body = parts.declared, pack(parts)
    pop, rows = len(body["hidden"]), len(body["history"]["tick"])
    blank = {"traits": np.zeros((pop, 0), "f4"), "deaths": np.zeros(0, "i8"), "history": np.zeros((rows, 0))}
    data = body.get("laws", blank | {"fields": np.zeros((0, *parts.state.ground.zones.shape), "f4")})

    def causes(values: Any) -> Array:
        return _by_name(np.asarray(values, "i8"), old.parts["cause"], new.parts["cause"], 0)

    draws = (np.random.PCG64([parts.seed, parts.tick]).random_raw((pop, len(new.traits))) >> 11) / 2**53
    first, last, low, high = np.array([(*part.start, part.low, part.high) for part in new.traits]).reshape(-1, 4).T
    unknown = [0 if part.kind == "cause" else np.nan for part in new.measures]
    fields = _by_name(np.moveaxis(data["fields"], 0, -1), old.parts["field"], new.parts["field"], 0)
    body["laws"] = {
        "manifests": [manifest.model_dump() for manifest in new.manifests],
        "traits": _by_name(data["traits"], old.traits, new.traits, first + (last - first) * draws)
        .clip(low, high)
        .astype("f4"),
        "fields": np.moveaxis(fields, -1, 0),
        "deaths": causes(data["deaths"]),
        "history": _by_name(data["history"], old.measures, new.measures, unknown),
    }
    body["rules"] = _rules(body["rules"], old, new)

    before, after = old.brain(parts.rules), new.brain(parts.rules)
    body["weights"] = _refit(stored_weights(parts.state)[living(parts.state)], before, after)
    own, muscles = np.split(body["hidden"], [before.hidden], axis=1)
    if before.wired:  # its muscles remember too
        muscles = np.hstack(
            [muscles[:, :MUSCLES], _by_name(muscles[:, MUSCLES:], old.parts["muscle"], new.parts["muscle"], 0)]
        )
    body["hidden"] = np.hstack([own, muscles])
    if body["fossils"]:
        body["fossils"]["weights"] = _refit(parts.taxonomy.fossils["weights"], before, after)
    names, now = before.sense_names(parts.rules), after.sense_names(parts.rules)
    silenced = [names[number] for number in body["silenced"]["senses"] if number < len(names)]
    body["silenced"]["senses"] = [now.index(name) for name in silenced if name in now]

    width = len(ACCOUNTS)
    body["accounts"] = np.hstack([body["accounts"][:, :width], causes(body["accounts"][:, width:])])
    for species in body["species"]:
        species["totals"] = species["totals"][: width - 2] + causes(species["totals"][width - 2 :]).tolist()
    moved = {min(Flow) - 1 - place: name for place, name in enumerate(old.names("cause"))}
    places = {name: min(Flow) - 1 - place for place, name in enumerate(new.names("cause"))}
    flows = (
        [species, places.get(moved[what]) if what in moved else what, count] for species, what, count in body["flows"]
    )
    body["flows"] = [flow for flow in flows if flow[1] is not None]
    return body


def _refit(brains: Array, old: Brain, new: Brain) -> Array | dict[str, Array]:
    return flattened(refitted(brains, old, new)) if old.wired else old.fitted(brains, new)


def _by_name(values: Array, old: list[Part], new: list[Part], otherwise: Any) -> Array:
    """Its last axis goes by `old`, and that of the result by `new`."""
    result = np.empty((*values.shape[:-1], len(new)), values.dtype)
    result[:] = otherwise
    places = {(part.kind, part.name): place for place, part in enumerate(old)}
    for place, part in enumerate(new):
        if (part.kind, part.name) in places:
            result[..., place] = values[..., places[part.kind, part.name]]
    return result


def _rules(rules: dict[str, float], old: Declared, new: Declared) -> dict[str, float]:
    """A knob that nobody has moved follows its law's value."""
    kept = {name: value for name, value in rules.items() if name not in old.names("knob")}
    for name in set(old.names("knob")) & set(new.names("knob")):
        knob = new.knobs[name]
        if rules[name] != old.knobs[name].default:
            kept[name] = min(max(round(rules[name]) if knob.whole else rules[name], knob.low), knob.high)
    return kept
