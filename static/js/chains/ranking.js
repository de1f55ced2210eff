// What a mention most likely refers to: entities that are near it or have similar words.

import { core, PRONOUN, specificity } from "./specificity.js";
import { overlap } from "./words.js";

const PERSONS = ["i me my myself", "we us our ourselves", "you your yourself", "he him his himself", "she her herself", "it its itself", "they them their themselves"];
const PERSON_OF = new Map(PERSONS.flatMap((forms, person) => forms.split(" ").map((form) => [form, person])));
const EMPTY_WORD = /^(the|an?|this|that|these|those|and|['’]s|[^\p{L}\p{N}]+)$/u;
const profiles = new WeakMap();

/**
 * Entities, and earlier phrases that were skipped: a first mention often proves to be one only
 * when the second comes. Those have no `id`.
 */
export function ranked(reading, place, query, { entitiesOnly }) {
  const { words } = reading;
  const own = reading.entityAt(place);
  const isFree = (each) => each.begin < place.begin && !overlap(each, place) && !reading.at(each).mention;
  const phrases = entitiesOnly ? [] : reading.value.skipped.filter(isFree);
  const sought = profile(words, place);
  const scoreOf = ({ id, mentions, tag }) =>
    (tag === query ? 100 : 0) +
    (id === undefined ? -1.5 : 0) +
    Math.max(...mentions.map((each) => likeness(sought, profile(words, each)))) +
    Math.max(...mentions.map((each) => nearness(each, place))) * (sought.isPronoun ? 4 : 2);
  return [...reading.entities.values(), ...phrases.map((each) => ({ name: each.text, mentions: [each] }))]
    .filter((target) => target !== own && matches(target, query))
    .map((target) => [scoreOf(target), target])
    .sort(([a], [b]) => b - a)
    .map(([, target]) => target);
}

function matches({ tag, name, mentions }, query) {
  if (!query || tag === query) return true;
  const known = [name, ...mentions.map((each) => each.text)].join(" ").toLowerCase();
  return query.split(/\s+/).every((part) => known.includes(part));
}

function nearness(mention, place) {
  if (overlap(mention, place)) return 0.3;
  const distance = mention.begin < place.begin ? place.begin - mention.end : 4 * (mention.begin - place.end) + 200;
  return 200 / (200 + distance);
}

function likeness(a, b) {
  if (a.isPronoun && b.isPronoun) return a.person === b.person ? 2 : 0;
  if (a.isPronoun || b.isPronoun) return 0;
  const shared = a.terms.filter((term) => b.terms.includes(term)).length;
  return shared && (a.terms.at(-1) === b.terms.at(-1) ? 3 : 1.5) + (4 * shared) / (a.terms.length + b.terms.length);
}

function profile(words, place) {
  if (!profiles.has(place)) {
    const all = words.within(place);
    const terms = core(all).map((word) => word.text.toLowerCase()).filter((term) => !EMPTY_WORD.test(term));
    profiles.set(place, { terms, isPronoun: specificity(all) === PRONOUN, person: PERSON_OF.get(terms[0]) });
  }
  return profiles.get(place);
}
