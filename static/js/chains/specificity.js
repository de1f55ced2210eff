// The scale of section 3.1 of the OntoNotes guidelines, from the most specific phrase to the least.

export const [NAME, PRONOUN, DEFINITE, INDEFINITE, BARE] = [0, 1, 2, 3, 4];

const oneOf = (words) => new RegExp(`^(${words.replaceAll(" ", "|")})$`, "i");
const PRONOUNS = oneOf("i me my we us our you your he him his she her it its they them their \\w+sel(f|ves)");
const DEFINITE_WORDS = oneOf("the this that these those my our your his her its their ['’]s?");
const INDEFINITE_WORDS = oneOf("an? one some another several");
const AFTER_THE_NOUN = oneOf("of in at on for from with to by who whom whose which that where , \\(");

/** The words up to the head noun: "the mayor" of "the mayor of Ghent". */
export function core(words) {
  const stop = words.findIndex((word, at) => at && (word.pos === "ADP" || AFTER_THE_NOUN.test(word.text)));
  return stop < 0 ? words : words.slice(0, stop);
}

export function specificity(words) {
  const phrase = core(words);
  const noun = phrase.findLast(({ pos }) => pos === "NOUN" || pos === "PROPN") ?? phrase.at(-1);
  if (phrase.length === 1 && (noun.pos === "PRON" || PRONOUNS.test(noun.text)) && noun.pos !== "PROPN") return PRONOUN;
  if (INDEFINITE_WORDS.test(phrase[0].text)) return INDEFINITE;
  if (noun.pos ? noun.pos === "PROPN" : /^\p{Lu}/u.test(noun.text)) return NAME;
  return phrase.some((word) => DEFINITE_WORDS.test(word.text)) ? DEFINITE : BARE;
}
