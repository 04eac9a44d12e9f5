/** From genes to looks. A gene that no law of this world reads is not drawn. */

import { coatColour, dietColour, fierceness, flavourColour, hueColour } from "./palette.js";

/**
 * @typedef {Record<string, number>} Genes by name; any may be missing but `diet`
 *
 * @typedef {object} Look
 * @property {import("./palette.js").Colour} fill
 * @property {import("./palette.js").Colour} accent of its fins and markings
 * @property {number} fierce 0 for a round grazer, 1 for a pointed hunter
 * @property {number} fins
 * @property {number} armour
 * @property {number} display
 * @property {number} marks which eighth of the circle of flavours its markings show, or -1
 * @property {number} fov in radians
 * @property {number} range
 */

/** Which genes show under these rules. @param {Record<string, number>} rules */
export const lawsOf = (rules) => ({
  taste: rules["grazing.tolerance"] > 0,
  coat: rules["coat.camouflage"] > 0,
  fins: rules["fins.speed"] > 0,
  armour: rules["armour.shield"] > 0,
  display: rules["display.glare"] > 0,
  mates: rules["mate.range"] > 0,
});

/** @typedef {ReturnType<typeof lawsOf>} Laws */

/** @param {number} degrees */
export const eighthOf = (degrees) => Math.round(degrees / 45) % 8;

/**
 * @param {Genes} genes
 * @param {Laws} laws
 * @param {number} [tint] a hue that stands for something the viewer chose, and so takes over every colour
 * @returns {Look}
 */
export function lookOf({ diet, hue = 190, taste = 0, coat = 0.5, fins = 0.5, armour = 0, ...rest }, laws, tint) {
  const fierce = fierceness(diet);
  const tasting = laws.taste && diet < 0.5 && tint === undefined;
  const fill = laws.coat ? coatColour(coat) : hueColour(hue, 0.4, 0.6);
  const accent = tasting ? flavourColour(taste) : dietColour(fierce);
  return {
    fill: tint === undefined ? fill : hueColour(tint, 0.45),
    accent: tint === undefined ? accent : hueColour(tint, 0.62, 0.85),
    fierce,
    fins: laws.fins ? fins : 0.4,
    armour: laws.armour ? armour : 0,
    display: laws.display ? (rest.display ?? 0) : 0,
    marks: tasting ? eighthOf(taste) : -1,
    fov: rest.fov ?? 1.6,
    range: rest.range ?? 140,
  };
}

/** What a frame says of one creature. @param {import("./flock.js").Flock} flock @param {number} index @returns {Genes} */
export function genesInView(flock, index) {
  const hue = ((flock.hue[index] + 0.5) * 360) / 256;
  const body = flock.coatFins[index];
  const head = flock.armourEyes[index];
  return {
    diet: flock.diet[index] / 255,
    hue,
    taste: hue,
    coat: (body >> 4) / 15,
    fins: (body & 15) / 15,
    armour: (head >> 4) / 15,
    display: (flock.display[index] ?? 0) / 255,
    fov: 0.6 + (2.1 * (((head >> 2) & 3) + 0.5)) / 4,
    range: 55 + (165 * ((head & 3) + 0.5)) / 4,
  };
}
