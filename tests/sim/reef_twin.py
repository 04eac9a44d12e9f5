"""The reef's laws as docs/reference.md states them, on top of the slow twin of the tick."""

import math
from types import SimpleNamespace

import numpy as np

from tests.sim.twins import Twin, area


def mismatch(difference, width):
    return (difference / width) ** 2 if width else 0 * difference


class ReefTwin(Twin):
    def __init__(self, sim):
        super().__init__(sim)
        self.ground = SimpleNamespace(**{name: array.copy() for name, array in sim.state.ground._asdict().items()})
        rows = sim.state.plants[: sim.tally["food"]]
        self.food = [SimpleNamespace(**dict(zip(rows.dtype.names, row, strict=True))) for row in rows.tolist()]
        for me in self.creatures:
            me.size = math.log(me.radius / self.rules.creature_minRadius)
            me.bulk = me.size + self.rules.hunting_meatBulk * me.diet

    def under(self, ground_map, x, y):
        column, band = (np.array([x, y]) % self.size / self.size * ground_map.shape[::-1]).astype(int)
        return ground_map[band, column]

    def capacity(self, me):
        return super().capacity(me) * math.exp(self.rules.size_store * me.size)

    def top_speed(self, me):
        r = self.rules
        return super().top_speed(me) * (1 + r.fins_speed * (me.fins - 0.5)) * (1 - r.armour_drag * me.armour)

    def lifespan(self, me):
        return super().lifespan(me) * (1 + self.rules.size_lifespan * me.size)

    def burn(self, me):
        r = self.rules
        trimmings = r.fins_cost * ((0.5 + me.fins) ** 3 - 1) + r.armour_cost * me.armour
        eyes = r.senses_cost * me.fov / 1.6 * (me.range / 130) ** 2
        return math.exp(r.size_burn * me.size) * (1 + trimmings) + eyes

    def hold(self, hunter, prey):
        r = self.rules
        misfit = mismatch(hunter.size - r.hunting_ratio - prey.bulk, r.hunting_window)
        return max(hunter.diet * (1 - r.armour_shield * prey.armour - misfit), 0)

    def liking(self, me, plant):
        r = self.rules
        by_size = mismatch(me.size - r.zones_plantSize - r.zones_plantStep * plant.zone, r.grazing_niche)
        return 1 - by_size - mismatch(math.remainder(me.taste - plant.flavour, 360), r.grazing_tolerance)

    def veil(self, me):
        r = self.rules
        match = 1 - abs(me.coat - self.under(self.ground.zones, me.x, me.y) / 2)
        return 1 + r.coat_camouflage * match**2 * (1 - 0.5 * min(me.speed / r.creature_speedSmall, 1))

    def around(self, me, things):
        """Whatever else is within sight or feeling, with its distance and its angle off the heading."""
        dx, dy = self.offsets(me, [(thing.x, thing.y) for thing in things]).T
        distances, angles = np.hypot(dx, dy), (np.arctan2(dy, dx) - me.heading + math.pi) % math.tau - math.pi
        near = np.flatnonzero(distances < max(me.range, self.rules.senses_feel))
        return [(things[k], distances[k], angles[k]) for k in near if things[k] is not me]

    def senses(self, me):
        r = self.rules
        meals, bodies = [0] * 6, [(0, None)] * 6
        for plant, distance, angle in self.around(me, self.food):
            if abs(angle) < me.fov / 2 and distance > 0:
                interest = me.diet if plant.meat else (1 - me.diet) * self.liking(me, plant)
                sector = int((angle / me.fov + 0.5) * 6)
                meals[sector] = max(meals[sector], 1 - math.hypot(distance / me.range, 1 - interest))
        for other, distance, angle in self.around(me, self.creatures) if me.diet <= r.senses_blindAbove else ():
            felt = distance < r.senses_feel and self.hold(other, me) > 0.3
            if felt or (abs(angle) < me.fov / 2 and distance > 0):
                interest = max(self.hold(me, other), self.hold(other, me), r.senses_dim)
                near = 1 - math.hypot(
                    distance * (1 if felt or distance > me.range else self.veil(other)) / me.range, 1 - interest
                )
                sector = int(np.clip((angle / me.fov + 0.5) * 6, 0, 5))
                bodies[sector] = max(bodies[sector], (near, other), key=lambda seen: seen[0])
        values = []
        for meal, (near, other) in zip(meals, bodies, strict=True):
            if other is None:
                values += [r.senses_foodGain * meal, 0, 0, 0]
            else:
                food, threat = max(meal, near * self.hold(me, other)), near * self.hold(other, me)
                size = np.clip(2 * (other.size - me.size), -1, 1)
                values += [r.senses_foodGain * food, near, size, r.senses_threatGain * threat]
        return np.array([*values, *self.inner_senses(me), *self.rock_senses(me)])

    def rock_senses(self, me):
        for angle in (me.heading - math.pi / 4, me.heading, me.heading + math.pi / 4) if self.rules.senses_rock else ():
            reaches = [self.rules.senses_rock * step / 3 for step in (1, 2, 3)]
            rock = [
                self.under(self.ground.rock, me.x + d * math.cos(angle), me.y + d * math.sin(angle)) for d in reaches
            ]
            yield 1 - rock.index(1) / 3 if any(rock) else 0

    def move(self, me, outputs):
        x, y, me.biting = me.x, me.y, outputs[2] > 0
        super().move(me, outputs)
        if not self.under(self.ground.rock, x, y):
            me.x = x if self.under(self.ground.rock, me.x, y) else me.x
            me.y = y if self.under(self.ground.rock, me.x, me.y) else me.y

    def within_jaws(self, me):
        if me.diet < self.rules.hunting_leastDiet:
            return []
        widest = math.radians(self.rules.hunting_mouth)
        return [other for other, _, angle in self.around(me, self.creatures) if abs(angle) <= widest]

    def grip(self, me, victim):
        r = self.rules
        if not r.hunting_window:
            return 1 - r.armour_shield * victim.armour
        return me.diet * (r.hunting_rivalry * me.diet + self.hold(me, victim))

    def can_take(self, me, plant, distance):
        reach = me.radius + self.rules.creature_eatRange
        if plant.meat:
            return me.diet >= 0.2 and distance <= reach
        return self.liking(me, plant) > 0.1 and distance <= reach * self.liking(me, plant)

    def graze(self):
        r, standing = self.rules, []
        places = np.array([(me.x, me.y) for me in self.creatures])
        for plant in self.food:
            distances = self.distances(plant, places)
            near = sorted(np.flatnonzero(distances < 100), key=distances.__getitem__)
            me = next((self.creatures[k] for k in near if self.can_take(self.creatures[k], plant, distances[k])), None)
            if me and plant.meat:
                taken = min(plant.meat, max(self.capacity(me) - me.energy, 0))
                plant.meat -= taken
                self.feed(me, taken * me.diet * r.creature_carnDigest, self.level_as_food(me, plant))
            elif me:
                digestion = r.creature_herbDigest * (1 - r.creature_plantSuppression * me.diet) ** r.creature_plantCurve
                self.feed(me, r.food_energy * r.zones_richness**plant.zone * self.liking(me, plant) * digestion, 1)
            plant.age += 1
            if (not me or plant.meat) and plant.age < (r.carrion_rot if plant.meat else r.food_life or math.inf):
                standing.append(plant)
        self.food = standing

    def upkeep(self, me):
        r = self.rules
        burn = self.burn(me) * (1 + r.hunting_gape * me.biting)
        me.energy -= (r.creature_metabBase + r.creature_metabPerArea * area(me.radius)) * (burn - 1)
        super().upkeep(me)
        if me.id in self.dead and r.carrion_rot and me.energy + me.body >= 1:
            self.food.append(SimpleNamespace(x=me.x, y=me.y, meat=me.energy + me.body, age=0))
