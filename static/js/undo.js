// The steps that can be undone and redone in one batch. They survive a reload.

import { outbox } from "./outbox.js";

const KEPT_STEPS = 100;

export class Steps {
  undo = [];
  redo = [];
  #key;
  #judgments;

  constructor(batch, judgments) {
    this.#key = `clausewise:${outbox.user}:undo:${batch}`;
    this.#judgments = judgments;
    const stored = JSON.parse(localStorage.getItem(this.#key));
    if (!stored) return;
    // A step is void once its item has been changed elsewhere.
    const holds = ({ item }) => !judgments[item]?.locked && judgments[item]?.edit === stored.edits[item];
    this.undo = stored.undo.filter(holds);
    this.redo = stored.redo.filter(holds);
  }

  store() {
    const [undo, redo] = [this.undo.slice(-KEPT_STEPS), this.redo.slice(-KEPT_STEPS)];
    const edits = [...undo, ...redo].map(({ item }) => [item, this.#judgments[item].edit]);
    try {
      localStorage.setItem(this.#key, JSON.stringify({ undo, redo, edits: Object.fromEntries(edits) }));
    } catch {
      localStorage.removeItem(this.#key); // the outbox needs the room more
    }
  }

  forget() {
    [this.undo, this.redo] = [[], []];
    localStorage.removeItem(this.#key);
  }
}
