// What an annotator can do to a value of annotation/schemes/kinds/chains.py.
// Each function returns a new value, which shares all that it left alone with the old one.

import { samePlace } from "./words.js";

const placed = ({ begin, end, text }) => ({ begin, end, text });

const unused = (records, key) => records.reduce((most, each) => Math.max(most, each[key]), 0) + 1;

function without(records, test) {
  return records.some(test) ? records.filter((each) => !test(each)) : records;
}

const at = (place) => (record) => samePlace(record, place);

/** A name goes with the last mention of its entity. */
function withMentions(value, mentions) {
  const isOrphan = ({ entity }) => !mentions.some((mention) => mention.entity === entity);
  return { ...value, mentions, names: without(value.names, isOrphan) };
}

function reassign(value, test, entity) {
  return withMentions(value, value.mentions.map((each) => (test(each) ? { ...each, entity } : each)));
}

export const newEntity = (value) => unused(value.mentions, "entity");

/** Mark these words as a mention of the entity, or move the mention that is there. */
export function link(value, place, entity) {
  const mentions = [...without(value.mentions, at(place)), { ...placed(place), entity }];
  return withMentions({ ...value, skipped: without(value.skipped, at(place)) }, mentions);
}

export const unlink = (value, place) => withMentions(value, without(value.mentions, at(place)));

export function skip(value, place) {
  return value.skipped.some(at(place)) ? value : { ...value, skipped: [...value.skipped, placed(place)] };
}

/** Give other words to the mention and the part of an appositive that are at a place. */
export function resize(value, from, to) {
  const moved = (records) => records.map((each) => (samePlace(each, from) ? { ...each, ...placed(to) } : each));
  const skipped = without(value.skipped, at(to));
  return { ...value, mentions: moved(value.mentions), appositives: moved(value.appositives), skipped };
}

export function rename(value, entity, name) {
  const others = without(value.names, (each) => each.entity === entity);
  return { ...value, names: name ? [...others, { entity, name }] : others };
}

export function merge(value, from, into) {
  const nameOf = (entity) => value.names.find((each) => each.entity === entity)?.name;
  const merged = reassign(value, (each) => each.entity === from, into);
  return nameOf(into) ? merged : rename(merged, into, nameOf(from));
}

export const split = (value, leaving) => reassign(value, (each) => leaving.includes(each), newEntity(value));

/** Make one appositive of these places, in a new group or in place of an old one. */
export function appose(value, places, head, group = unused(value.appositives, "group")) {
  const parts = places.map((each) => ({ ...placed(each), group, role: samePlace(each, head) ? "head" : "attribute" }));
  const others = without(value.appositives, (each) => each.group === group);
  return { ...value, appositives: parts.length > 1 ? [...others, ...parts] : others };
}

export const isAmong = (dismissed, warning) => dismissed.some((each) => each.check === warning.check && samePlace(each, warning));

export function dismiss(value, warning) {
  return { ...value, dismissed: [...value.dismissed, { ...placed(warning), check: warning.check }] };
}
