/** The plants as frames pack them. A frame holds either the whole list or its changes. */

/**
 * @typedef {object} PlantList
 * @property {Uint16Array} places every x, then every y
 * @property {Uint8Array<ArrayBuffer>} sorts a byte each, or none where they are all alike
 */

/** @type {PlantList} */
export const NO_PLANTS = { places: new Uint16Array(0), sorts: new Uint8Array(0) };

/**
 * @param {PlantList} held
 * @param {import("./model.js").Frame} frame
 * @returns {PlantList}
 */
export function plantsAfter(held, frame) {
  const sent = { places: new Uint16Array(frame.plants), sorts: new Uint8Array(frame.sorts) };
  if (!frame.plantsKept) return sent;

  const bits = new Uint8Array(frame.plantsKept);
  const before = held.places.length / 2;
  const kept = [];
  for (let index = 0; index < before; index++) {
    if ((bits[index >> 3] >> (index & 7)) & 1) kept.push(index);
  }
  const added = sent.places.length / 2;
  const count = kept.length + added;
  const places = new Uint16Array(2 * count);
  const sorts = new Uint8Array(held.sorts.length ? count : 0);
  kept.forEach((old, index) => {
    places[index] = held.places[old];
    places[count + index] = held.places[before + old];
    if (sorts.length) sorts[index] = held.sorts[old];
  });
  places.set(sent.places.subarray(0, added), kept.length);
  places.set(sent.places.subarray(added), count + kept.length);
  if (sorts.length) sorts.set(sent.sorts, kept.length);
  return { places, sorts };
}
