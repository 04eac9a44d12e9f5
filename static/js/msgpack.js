/** Decodes the msgpack that the server sends. Binary values come back as ArrayBuffers, ready for typed arrays. */

const MAX_DEPTH = 32;
const utf8 = new TextDecoder();

/**
 * @param {ArrayBuffer} buffer
 * @returns {any}
 */
export function decode(buffer) {
  const view = new DataView(buffer);
  let offset = 0;

  /** @param {number} size @returns {number} where those bytes start */
  function take(size) {
    if (size > buffer.byteLength - offset) throw new RangeError("The message is cut short.");
    offset += size;
    return offset - size;
  }

  /** @param {number} power the integer has 2 ** power bytes */
  function unsigned(power) {
    const at = take(2 ** power);
    if (power < 2) return power ? view.getUint16(at) : view.getUint8(at);
    return power === 2 ? view.getUint32(at) : Number(view.getBigUint64(at));
  }

  /** @param {number} power */
  function signed(power) {
    const at = take(2 ** power);
    if (power < 2) return power ? view.getInt16(at) : view.getInt8(at);
    return power === 2 ? view.getInt32(at) : Number(view.getBigInt64(at));
  }

  /** @param {number} size */
  const bytes = (size) => buffer.slice(take(size), offset);

  /** @param {number} size */
  const text = (size) => utf8.decode(new Uint8Array(buffer, take(size), size));

  /** @param {number} size @param {number} depth */
  function list(size, depth) {
    const items = [];
    while (items.length < size) items.push(value(depth + 1));
    return items;
  }

  /** @param {number} size @param {number} depth */
  function map(size, depth) {
    const pairs = [];
    while (pairs.length < size) pairs.push([value(depth + 1), value(depth + 1)]);
    return Object.fromEntries(pairs);
  }

  /** @param {number} depth @returns {any} */
  function value(depth) {
    if (depth > MAX_DEPTH) throw new RangeError("The message is nested too deeply.");
    const tag = unsigned(0);
    if (tag < 0x80) return tag;
    if (tag < 0x90) return map(tag - 0x80, depth);
    if (tag < 0xa0) return list(tag - 0x90, depth);
    if (tag < 0xc0) return text(tag - 0xa0);
    if (tag >= 0xe0) return tag - 0x100;
    if (tag === 0xc0) return null;
    if (tag === 0xc2 || tag === 0xc3) return tag === 0xc3;
    if (tag >= 0xc4 && tag <= 0xc6) return bytes(unsigned(tag - 0xc4));
    if (tag === 0xca) return view.getFloat32(take(4));
    if (tag === 0xcb) return view.getFloat64(take(8));
    if (tag >= 0xcc && tag <= 0xcf) return unsigned(tag - 0xcc);
    if (tag >= 0xd0 && tag <= 0xd3) return signed(tag - 0xd0);
    if (tag >= 0xd9 && tag <= 0xdb) return text(unsigned(tag - 0xd9));
    if (tag === 0xdc || tag === 0xdd) return list(unsigned(tag - 0xdb), depth);
    if (tag === 0xde || tag === 0xdf) return map(unsigned(tag - 0xdd), depth);
    throw new RangeError(`The message has an unknown tag, 0x${tag.toString(16)}.`);
  }

  const message = value(0);
  if (offset < buffer.byteLength) throw new RangeError("Something follows the end of the message.");
  return message;
}
