/** The colours that mean something. */

import { clamp, mix } from "../numbers.js";

/** @typedef {number[]} Colour red, green and blue */

export const GRAZER = "#5fe6b4";
export const HUNTER = "#ff6a55";
export const TOP_HUNTER = "#ffd08a";
export const PLANT = "#9bbd4f";
export const CARRION = "#d8c4b4";
export const WATER = "#06131a";
export const BEYOND = "#03080c";

export const GRAZER_BELOW = 0.2;
export const HUNTER_ABOVE = 0.6;

export const ZONES = ["sand", "meadow", "kelp"];
/** @param {string} list colours in hexadecimal */
const parse = (list) => list.split(" ").map((hex) => [0, 2, 4].map((at) => Number.parseInt(hex.slice(at, at + 2), 16)));
export const GROUNDS = parse("227a8c 0d5a6c 083152");
/** A little lighter than the ground that each hides on. */
const COATS = parse("58b0be 1f8088 0e4068");
/** Round the circle of flavours, and never the red of a hunter. */
const FLAVOURS = parse("78dc78 5ae1b4 5ad2e6 6ea5ff af8cff f091d7 f0d278 c3e164 78dc78");
const DIETS = parse("52e0ac f0d24a ff5642");

/** @param {Colour[]} stops @param {number} share from 0 to 1 @returns {Colour} */
export function along(stops, share) {
  const place = clamp(share, 0, 1) * (stops.length - 1);
  const stop = Math.min(Math.floor(place), stops.length - 2);
  return stops[stop].map((part, channel) => mix(part, stops[stop + 1][channel], place - stop));
}

/** @param {Colour} colour */
export const css = ([red, green, blue], alpha = 1, light = 1) =>
  `rgb(${Math.round(red * light)} ${Math.round(green * light)} ${Math.round(blue * light)} / ${alpha})`;

/** @param {number} degrees */
export const flavourColour = (degrees) => along(FLAVOURS, (degrees % 360) / 360);

/** @param {number} coat */
export const coatColour = (coat) => along(COATS, coat);

/** Sea green, through yellow, to red. @param {number} fierce */
export const dietColour = (fierce) => along(DIETS, fierce);

/** @param {number} hue in degrees @returns {Colour} */
export const hueColour = (hue, lightness = 0.5, saturation = 0.7) =>
  [0, 8, 4].map((offset) => {
    const place = (offset + hue / 30) % 12;
    const swing = saturation * Math.min(lightness, 1 - lightness);
    return 255 * (lightness - swing * clamp(Math.min(place - 3, 9 - place), -1, 1));
  });

/**
 * How far along from grazer to hunter a diet looks: the guilds themselves take up the two ends.
 * @param {number} diet
 */
export const fierceness = (diet) => clamp((diet - 0.1) / 0.7, 0, 1);

/** @param {number} diet */
export const guildOf = (diet) => (diet < GRAZER_BELOW ? "Grazer" : diet > HUNTER_ABOVE ? "Hunter" : "Mixed feeder");
