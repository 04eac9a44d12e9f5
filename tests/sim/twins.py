"""The tick as the rules state it: slow, in float64, with libm and no grid."""

import math
from types import SimpleNamespace

import numpy as np

from terrarium.sim.brain.weights import read_weights
from terrarium.sim.core.state import living


def area(radius):
    return math.pi * radius**2


class Twin:
    def __init__(self, sim):
        self.rules = SimpleNamespace(**{name.replace(".", "_"): value for name, value in sim.rules.items()})
        self.size = np.array([sim.rules["world.width"], sim.rules["world.height"]])
        plants = sim.state.plants[: sim.tally["food"]]
        self.plants = np.stack([plants["x"], plants["y"]], axis=1).astype(float)
        self.creatures, self.dead, self.children = [], {}, []
        for record, slot in zip(sim.creatures(), living(sim.state), strict=True):
            creature = SimpleNamespace(**{name: record[name].item() for name in record.dtype.names})
            creature.weights = read_weights(sim.state, slot)
            creature.hidden = sim.state.life.hidden[slot, : sim.brain.memory].astype(float)
            self.creatures.append(creature)

    def capacity(self, creature):
        return self.rules.creature_capacityBase + self.rules.creature_capacityPerArea * area(creature.radius)

    def top_speed(self, creature):
        r = self.rules
        radii, speeds = (r.creature_minRadius, r.creature_maxRadius), (r.creature_speedSmall, r.creature_speedBig)
        return np.interp(creature.radius, radii, speeds) * (1 - r.creature_gutDrag * (1 - creature.diet))

    def lifespan(self, creature):
        return self.rules.creature_maxAge + self.rules.creature_ageVariance * creature.longevity

    def offsets(self, creature, places):
        return (np.reshape(places, (-1, 2)) - (creature.x, creature.y) + self.size / 2) % self.size - self.size / 2

    def distances(self, creature, places):
        return np.hypot(*self.offsets(creature, places).T)

    def nearest_by_sector(self, creature, places):
        dx, dy = self.offsets(creature, places).T
        distance, angle = np.hypot(dx, dy), (np.arctan2(dy, dx) - creature.heading + math.pi) % math.tau - math.pi
        sector = np.floor((angle / creature.fov + 0.5) * 6)
        for number in range(6):
            inside = np.flatnonzero((sector == number) & (distance < creature.range) & (distance > 1e-9))
            which = inside[distance[inside].argmin()] if len(inside) else None
            yield which, 0 if which is None else 1 - distance[which] / creature.range

    def senses(self, me):
        r, values = self.rules, []
        bodies = self.nearest_by_sector(me, [(other.x, other.y) for other in self.creatures])
        for (_, plant), (which, near) in zip(self.nearest_by_sector(me, self.plants), bodies, strict=True):
            food = plant * (1 - r.senses_appetite * me.diet)
            if which is None or me.diet > r.senses_blindAbove:
                values += [r.senses_foodGain * food, 0, 0, 0]
                continue
            other = self.creatures[which]
            food = max(food, r.senses_appetite * near * (me.diet - other.diet))
            fourth = r.senses_threatGain * near * max(0, other.diet - me.diet) if r.senses_threatGain else other.diet
            values += [r.senses_foodGain * food, near, math.tanh((other.radius - me.radius) / 2), fourth]
        return np.array([*values, *self.inner_senses(me)])

    def inner_senses(self, me):
        inner = min(me.energy / self.capacity(me), 1), min(me.speed / self.top_speed(me), 1), me.age / self.lifespan(me)
        return [*inner, math.sin(0.1 * me.age + me.phase), 1]

    def within_jaws(self, me):
        return [other for other in self.creatures if other is not me]

    def grip(self, me, victim):
        return 1

    def feed(self, me, energy, level):
        me.energy += energy
        if energy >= 0.01:
            me.level = (me.level * me.fed + (level + 1) * energy) / (me.fed + energy)
            me.fed += energy

    def level_as_food(self, me, food):
        return food.level

    def think(self, me, senses):
        size = len(me.hidden)
        split = (len(senses) + size + 1) * size
        hidden = np.tanh(np.concatenate([senses, me.hidden, [1]]) @ me.weights[:split].reshape(-1, size))
        return hidden, np.append(hidden, 1) @ me.weights[split : split + 3 * (size + 1)].reshape(-1, 3)

    def tick(self, biting=()):
        """Saturated neurons can cancel exactly. Such a tie falls by rounding, so the kernel's `biting` settles it."""
        thoughts = [self.think(me, self.senses(me)) for me in self.creatures]
        for me, (me.hidden, outputs) in zip(self.creatures, thoughts, strict=True):
            if abs(outputs[2]) < 1e-5:
                outputs[2] = me.id in biting
            self.move(me, outputs)
        for me, (_, outputs) in zip(self.creatures, thoughts, strict=True):
            if outputs[2] > 0 and me.id not in self.dead:
                self.bite(me)
        self.creatures = [me for me in self.creatures if me.id not in self.dead]
        self.graze()
        for me in self.creatures:
            self.upkeep(me)
        self.creatures = [me for me in self.creatures if me.id not in self.dead]
        for me in self.creatures:
            self.breed(me)

    def move(self, me, outputs):
        me.thrust = 1 / (1 + math.exp(-outputs[1]))
        me.heading += math.tanh(outputs[0]) * self.rules.creature_turnRate
        me.speed += 0.35 * (me.thrust * self.top_speed(me) - me.speed)
        me.x = (me.x + math.cos(me.heading) * me.speed) % self.size[0]
        me.y = (me.y + math.sin(me.heading) * me.speed) % self.size[1]

    def bite(self, me):
        r = self.rules
        others = [other for other in self.within_jaws(me) if other.id not in self.dead]
        distances = self.distances(me, [(other.x, other.y) for other in others])
        if not others or distances.min() > me.radius + r.creature_biteRange:
            return
        victim = others[distances.argmin()]
        jaws = 1 - r.creature_jaws + r.creature_jaws * max(0, me.diet - victim.diet) ** 2
        damage = r.creature_biteDamage * area(me.radius) / area(r.creature_maxRadius) * jaws * self.grip(me, victim)
        meat = min(damage, max(victim.energy, 0))
        victim.energy -= meat
        if damage > 0 and victim.energy <= 0:
            self.dead[victim.id] = "preyed"
            meat += r.creature_carcassFactor * area(victim.radius) + r.creature_bodyYield * victim.body
        self.feed(me, meat * me.diet * r.creature_carnDigest, self.level_as_food(me, victim))
        me.energy -= r.creature_biteDamage * area(victim.radius) / area(r.creature_maxRadius) * r.creature_retaliation

    def graze(self):
        r, standing = self.rules, []
        distances = np.array([self.distances(me, self.plants) for me in self.creatures]).T
        reaches = np.array([me.radius + r.creature_eatRange for me in self.creatures])
        for plant, gaps in zip(self.plants, distances, strict=True):
            if (gaps <= reaches).any():
                me = self.creatures[np.where(gaps <= reaches, gaps, np.inf).argmin()]
                digestion = r.creature_herbDigest * (1 - r.creature_plantSuppression * me.diet) ** r.creature_plantCurve
                self.feed(me, r.food_energy * digestion - r.food_toxin, 1)
            else:
                standing.append(plant)
        self.plants = np.reshape(standing, (-1, 2))

    def upkeep(self, me):
        r = self.rules
        me.energy -= r.creature_metabBase + r.creature_metabPerArea * area(me.radius)
        me.energy -= r.creature_moveCost * me.thrust * me.speed * math.sqrt(area(me.radius))
        me.energy = min(me.energy, self.capacity(me))
        me.age += 1
        if me.energy <= 0:
            self.dead[me.id] = "starved"
        elif me.age >= self.lifespan(me):
            self.dead[me.id] = "aged"

    def breed(self, me):
        r = self.rules
        ready = me.age >= r.creature_maturity and me.energy >= r.creature_reproduceThreshold * self.capacity(me)
        if ready and len(self.creatures) + len(self.children) < r.pop_softCap:
            cost = r.creature_reproduceCost * self.capacity(me)
            me.energy -= cost
            energy = cost * r.creature_childFraction
            self.children.append(SimpleNamespace(parent=me, energy=energy, body=cost - energy))
