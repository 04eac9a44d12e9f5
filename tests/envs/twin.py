"""The grid rules again, slowly and obviously, from one frame to the next. Only what chance decides is left out."""

from collections import Counter

import numpy as np

STEPS = [(0, 0), (0, -1), (1, 0), (0, 1), (-1, 0)]


def cells(places):
    return {tuple(place) for place in places}


def inside(frame, x, y):
    return 0 <= x < frame["width"] and 0 <= y < frame["height"]


def standing(players):
    return {(player["x"], player["y"]) for player in players if player["alive"]}


def stepped(frame, actions):
    """The players, and the food before any grows."""
    rules, tick = frame["config"], frame["tick"] + 1
    players, food = [dict(player) for player in frame["players"]], cells(frame["food"])
    aims = {id: (players[id]["x"] + STEPS[move][0], players[id]["y"] + STEPS[move][1]) for id, move in actions.items()}
    wanted = Counter(aims.values())
    storming = "storms" in rules and tick % rules["storm_cycle"] >= rules["storm_cycle"] // 2
    for id, aim in aims.items():
        player = players[id]
        if inside(frame, *aim) and aim not in standing(frame["players"]) and wanted[aim] == 1:
            player["x"], player["y"] = aim
        here = player["x"], player["y"]
        player["energy"] -= 1
        if here in food:
            food.remove(here)
            player["energy"] = rules["energy"]
        if storming and here in cells(frame["storms"]):
            player["health"] = max(player["health"] - rules["storm_damage"], 0)
        ends = {"starved": not player["energy"], "storm": player.get("health") == 0}
        ends["worn out"] = tick == rules.get("lifespan")
        player["fate"] = next((fate for fate, met in ends.items() if met), None)
        player["alive"] = player["fate"] is None
    return players, food


def view(frame, id):
    """Made of the 25 cells around the player and its own body, and of nothing else."""
    rules, me = frame["config"], frame["players"][id]
    food, bodies = cells(frame["food"]), standing(frame["players"])
    storms = cells(frame["storms"] if frame["storming"] else [])
    here = me["x"], me["y"]
    around = [(me["x"] + dx, me["y"] + dy) for dy in range(-2, 3) for dx in range(-2, 3)]
    channels = [
        [cell in food for cell in around],
        [cell == here for cell in around],
        [cell in bodies and cell != here for cell in around],
        [inside(frame, *cell) for cell in around],
        [me["energy"] / rules["energy"]] * 25,
    ]
    if "health" in rules:
        channels += [
            [cell in storms for cell in around],
            [frame["tick"] / rules["lifespan"]] * 25,
            [me["health"] / rules["health"]] * 25,
        ]
    return (np.array(channels, np.float32).ravel() * me["alive"]).tolist()
