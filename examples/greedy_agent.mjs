// A greedy agent for the grid worlds, in JavaScript:
//   terrarium agent --env island-v1 --agent examples/greedy_agent.mjs

const [FOOD, OTHERS, VALID, STORM] = [0, 2, 3, 5]; // channels
const CENTRE = 12;
const STEPS = [0, -5, 1, 5, -1]; // wait, north, east, south, west, as places in a 5×5 view

const distance = (a, b) => Math.abs((a % 5) - (b % 5)) + Math.abs(Math.floor(a / 5) - Math.floor(b / 5));

export function createAgent({ id, seed }) {
  let state = seed;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0; // Math.random takes no seed
    return state / 2 ** 32;
  };

  return {
    act({ observation }) {
      const sees = (channel, place) => observation[25 * channel + place] > 0;
      const food = [...Array(25).keys()].filter((place) => sees(FOOD, place) && !sees(STORM, place));
      const costs = STEPS.map((step) => {
        const place = CENTRE + step;
        if (!sees(VALID, place) || sees(OTHERS, place)) return Infinity;
        return 10 * sees(STORM, place) + Math.min(9, ...food.map((meal) => distance(place, meal))) + 1.5 * random();
      });
      return costs.indexOf(Math.min(...costs));
    },

    vote({ candidates, councils }) {
      const enemy = candidates.find((one) => councils.at(-1)?.votes[one] === id);
      return enemy ?? candidates[Math.floor(random() * candidates.length)];
    },
  };
}
