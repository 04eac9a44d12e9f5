/** The knobs that a teacher has locked for this page. Outside a class there are none. @type {Set<string>} */
export const locked = new Set();

export const LOCKED = "Your teacher has locked this.";
