"""A gene, a knob and a column are added to a copy of the package, each as one row."""

import json
import os
import shutil
import subprocess
import sys

from tests.helpers import FIXTURES, ROOT

ROWS = {
    "laws/coat.py": (
        "    __doc__,\n",
        'Gene("glow", "How brightly it shines.", "share", 0, 1, (0, 1), neutral=0, step="mutation.glowStd"),\n'
        'share("mutation.glowStd", 0, "Deviation of glow."),\n',
    ),
    "core/columns.py": ("        _GENERATION,\n", 'Column("scars", "i4", "Bites survived.", _COUNT, True, 0),\n'),
}

PROBE = """
import json, sys
from terrarium import World, saves
from terrarium.agents.derived import DERIVED
from terrarium.habitats.evolution.colourings import tinted
from terrarium.habitats.evolution.habitat import Evolution
from terrarium.habitats.evolution.scenery import HUE

def after(world, ticks):
    world.step(ticks)
    return world.snapshot()["hash"]

hashes = [after(World(preset, 1), 2000) for preset in ("classic", "wild")] + [after(World.load(sys.argv[1]), 1000)]

plain, glowing = World("classic", 1), World("classic", 1, {"mutation.glowStd": 0.1})
for name, world in (("plain", plain), ("glowing", glowing)):
    world.step(500)
    world.save(name)
glow = glowing.creatures["glow"]
brightest = int(glowing.creatures["id"][glow.argmax()])
view = Evolution(glowing._sim).view({brightest})
print(json.dumps({
    "hashes": hashes,
    "mutated": float(glow.max()),
    "saved": ["glow" in saves.read(name).body["creatures"] for name in ("plain", "glowing")],
    "loaded": float(World.load("glowing").creatures["glow"].max()),
    "creature file": glowing.genome(brightest)["genes"]["glow"],
    "inspector": view.portraits[brightest].facts["glow"],
    "offered": "glow" in [gene["name"] for gene in view.about["genes"]],
    "reddest": int(view.scenery.ids[tinted(view, view.scenery, "glow", ())[HUE].argmin()]) == brightest,
    "tool": "glow" in json.dumps(DERIVED.tools["terrarium_list_creatures"].schema()),
    "scars": glowing.creatures["scars"].tolist() == [0] * len(glow),
}))
"""


def test_a_neutral_gene_knob_and_column_keep_every_future_and_appear_everywhere(tmp_path):
    package = shutil.copytree(ROOT / "server", tmp_path / "terrarium", ignore=shutil.ignore_patterns("__pycache__"))
    for name, (before, row) in ROWS.items():
        table = package / "sim" / name
        table.write_text(table.read_text("utf-8").replace(before, before + row, 1), "utf-8")
    command = [sys.executable, "-c", PROBE, FIXTURES / "format-1.terrarium"]
    run = subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)}, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()

    found = json.loads(run.stdout)
    assert found.pop("hashes") == ["b469ef11c0204b39", "478977443306f116", "87ba3e0590a961af"]
    assert found.pop("saved") == [False, True]
    glows = {round(found.pop(place), 6) for place in ("mutated", "loaded", "creature file", "inspector")}
    assert len(glows) == 1
    assert glows.pop() > 0.1
    assert found == dict.fromkeys(("offered", "reddest", "tool", "scars"), True)
