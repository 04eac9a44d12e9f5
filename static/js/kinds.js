/** Each world's name, and its word for a tick. @type {Record<string, string[]>} */
export const WORLDS = {
  terrarium: ["Terrarium", "tick"],
  life: ["Life", "generation"],
  forager: ["Forager", "tick"],
  island: ["Island", "step"],
  pen: ["Pen", "step"],
};
