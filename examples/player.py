"""A player of the science game: it wins goldilocks by measuring how food sets the population.

./run.sh game serve                 # and then, in another terminal:
python3 examples/player.py [BASE]   # by default http://localhost:8787
"""

import json
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
from typing import Any

BASE = (sys.argv[1] if len(sys.argv) > 1 else "http://localhost:8787").rstrip("/")
TARGET = 160  # the middle of the band
headers: dict[str, str] = {}
# A proxy is for other machines, and has no business with the token of a game on this one.
is_local = urllib.parse.urlsplit(BASE).hostname in ("localhost", "127.0.0.1", "::1")
opener = urllib.request.build_opener(urllib.request.ProxyHandler({} if is_local else None))


def call(path: str, body: dict[str, Any] | None = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    try:
        with opener.open(urllib.request.Request(BASE + path, data, headers)) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        sys.exit(f"{path}: {error.read().decode()}")
    except urllib.error.URLError as error:
        sys.exit(f"No game at {BASE}: {error.reason}")


def job(path: str, body: dict[str, Any]) -> Any:
    state = call(path, body)
    while state["status"] in ("queued", "running"):
        time.sleep(0.2)
        state = call(f"/jobs/{state['jobId']}")
    return state.get("result") or sys.exit(state["error"])


headers["X-Agent-Token"] = call("/register", {"name": "example player"})["agentToken"]
print(call("/attempts", {"challenge": "goldilocks"})["goal"])

growth = 10.0
for seed in (1, 2):
    result = job("/experiment", {"config": {"food.spawnPerTick": growth}, "ticks": 5000, "seed": seed})
    pop = sum(snapshot["pop"] for snapshot in result["trajectory"][-5:]) / 5
    print(f"Growth of {growth:.2f} feeds {pop:.0f}; {result['budget']['remaining']} ticks are left.")
    growth *= TARGET / pop  # the hypothesis: population is proportional to food

result = job("/score", {"config": {"food.spawnPerTick": growth}})
print(f"{result['passes']} of {result['total']} hidden seeds pass. {result['verdict']}")
