// One value, arranged for looking things up: its entities, and the places where the cursor stops.

import { groupBy } from "../grouping.js";
import { NAME, PRONOUN, specificity } from "./specificity.js";
import { inOrder, keyOfPlace } from "./words.js";

/** Entities are lettered as in the guidelines, which leaves the digits to the keys: a … z, aa, ab. */
export function letters(number) {
  return number > 0 ? letters(Math.floor((number - 1) / 26)) + String.fromCharCode(97 + ((number - 1) % 26)) : "";
}

export class Reading {
  #stops = new Map();

  constructor(value, words) {
    this.value = value;
    this.words = words;
    for (const place of words.offered) this.#stop(place).offered = true;
    for (const place of value.skipped) this.#stop(place).skipped = true;
    for (const mention of value.mentions) this.#stop(mention).mention = mention;
    for (const part of value.appositives) this.#stop(part).part = part;
    this.stops = [...this.#stops.values()].sort(inOrder);
    this.undecided = this.stops.filter((stop) => !stop.skipped && !stop.mention && !stop.part);
    const names = new Map(value.names.map(({ entity, name }) => [entity, name]));
    const chains = groupBy(value.mentions.toSorted(inOrder), (mention) => mention.entity);
    this.entities = new Map([...chains].map(([id, mentions]) => [id, this.#entity(id, mentions, names.get(id))]));
  }

  /** What is at exactly this place: any of `offered`, `skipped`, `mention` and `part`. */
  at(place) {
    return this.#stops.get(keyOfPlace(place)) ?? {};
  }

  entityAt(place) {
    return this.entities.get(this.at(place).mention?.entity);
  }

  partsOf(group) {
    return this.value.appositives.filter((part) => part.group === group).sort(inOrder);
  }

  /** The most specific part, and the leftmost in a tie. */
  headAmong(parts) {
    const rank = (part) => specificity(this.words.within(part));
    return parts.toSorted((a, b) => rank(a) - rank(b) || inOrder(a, b))[0];
  }

  /** Where to take up the work: after the furthest decision. */
  get frontier() {
    const last = this.stops.findLast((stop) => stop.skipped || stop.mention);
    return (last && following(this.undecided, last)) ?? this.undecided[0] ?? last ?? this.words.between(0, 0);
  }

  /** The places where an earlier reading had something else. */
  changedSince(earlier) {
    const state = ({ skipped, mention, part }) => [skipped, mention?.entity, part?.role].join();
    return [...this.stops, ...earlier.stops].filter((stop) => state(this.at(stop)) !== state(earlier.at(stop)));
  }

  #stop({ begin, end, text }) {
    const key = keyOfPlace({ begin, end });
    if (!this.#stops.has(key)) this.#stops.set(key, { begin, end, text });
    return this.#stops.get(key);
  }

  #entity(id, mentions, given) {
    const rank = (mention) => specificity(this.words.within(mention));
    const early = mentions.slice(0, 5);
    const clearest = early.find((each) => rank(each) === NAME) ?? early.find((each) => rank(each) !== PRONOUN);
    const look = `colour-${((id + 7) % 8) + 1}`;
    return { id, mentions, given, look, tag: letters(id) || "0", name: given ?? (clearest ?? mentions[0]).text };
  }
}

/** The next of some places that are in order, or with a `step` of -1 the one before. */
export function following(places, place, step = 1) {
  return places[step > 0 ? "find" : "findLast"]((each) => inOrder(each, place) * step > 0);
}
