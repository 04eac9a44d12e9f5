/** The colours that mean something. */

import { clamp, mix } from "../numbers.js";

export const GRAZER = "#5fe6b4";
export const HUNTER = "#ff6a55";
export const PLANT = "#9bbd4f";
export const WATER = "#06131a";
export const BEYOND = "#03080c";

export const GRAZER_BELOW = 0.2;
export const HUNTER_ABOVE = 0.6;

/**
 * How far along from grazer to hunter a diet looks: the guilds themselves take up the two ends.
 * @param {number} diet
 */
export const fierceness = (diet) => clamp((diet - 0.1) / 0.7, 0, 1);

/**
 * The rim's hue: sea green, through yellow, to red.
 * @param {number} fierce
 */
export const rimHue = (fierce) => (fierce < 0.5 ? mix(158, 50, 2 * fierce) : mix(50, 6, 2 * fierce - 1));

/** @param {number} diet */
export const guildOf = (diet) => (diet < GRAZER_BELOW ? "Grazer" : diet > HUNTER_ABOVE ? "Hunter" : "Mixed feeder");
