// An item's words, and places among them. A place is `{begin, end}` in code points of the document.

export const keyOfPlace = ({ begin, end }) => `${begin}-${end}`;

export const samePlace = (a, b) => a.begin === b.begin && a.end === b.end;

export const overlap = (a, b) => a.begin < b.end && b.begin < a.end;

/** The order of the text, with a phrase before those inside it. */
export const inOrder = (a, b) => a.begin - b.begin || b.end - a.end;

export class Words {
  #characters;
  #start;

  constructor(list) {
    this.list = list;
    // Spreading a string gives code points, where indexing it would give UTF-16 units.
    this.#characters = [...list.map((word) => word.gap + word.text).join("")];
    this.#start = (list.at(-1)?.end ?? 0) - this.#characters.length;
    this.offered = list.flatMap(({ begin, offers = [] }) => offers.map((end) => this.place(begin, end)));
  }

  place(begin, end) {
    return { begin, end, text: this.#characters.slice(begin - this.#start, end - this.#start).join("") };
  }

  /** The place of the words from one position to another, in either order and kept within the text. */
  between(...positions) {
    const [first, last] = positions.map((at) => Math.min(Math.max(at, 0), this.list.length - 1)).sort((a, b) => a - b);
    return this.place(this.list[first].begin, this.list[last].end);
  }

  /** The positions of a place's first and last word. */
  range({ begin, end }) {
    const first = Math.min(this.#count((word) => word.end <= begin), this.list.length - 1);
    return [first, Math.max(first, this.#count((word) => word.begin < end) - 1)];
  }

  within(place) {
    const [first, last] = this.range(place);
    return this.list.slice(first, last + 1);
  }

  #count(isBefore) {
    let [low, high] = [0, this.list.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (isBefore(this.list[middle])) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
