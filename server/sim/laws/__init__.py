"""The built-in laws. Each module holds one law's reason, knobs, genes and arithmetic, and `core/` runs them."""

from . import (
    ageing,
    allometry,
    armour,
    attention,
    biting,
    body,
    breeding,
    carrion,
    coat,
    diet,
    display,
    fins,
    flavour,
    founding,
    grazing,
    growth,
    hunting,
    mating,
    rock,
    seasons,
    sight,
    space,
    species,
    sprint,
    strike,
    swimming,
    thinking,
    wiring,
    zones,
)

# A world's hash takes the genes in this order.
LAWS = (
    *(space.LAW, growth.LAW, body.LAW, diet.LAW, swimming.LAW, sight.LAW),
    *(thinking.LAW, grazing.LAW, biting.LAW, ageing.LAW, breeding.LAW, founding.LAW),
    *(zones.LAW, rock.LAW, flavour.LAW, seasons.LAW, carrion.LAW, allometry.LAW, hunting.LAW),
    *(strike.LAW, attention.LAW, fins.LAW, armour.LAW, coat.LAW, species.LAW),
    *(wiring.LAW, mating.LAW, display.LAW, sprint.LAW),
)
