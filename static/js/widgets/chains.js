// The chains editor on the page: its keys and buttons, the text, and the lists beside it.

import { Editor } from "../chains/editor.js";
import { Chooser, EntityList, WarningList } from "../chains/lists.js";
import { bandsOf, Prose } from "../chains/prose.js";
import { isAmong } from "../chains/edits.js";
import { ranked } from "../chains/ranking.js";
import { inOrder, samePlace, Words } from "../chains/words.js";
import { el, WRITTEN } from "../dom.js";
import { groupBy } from "../grouping.js";
import { HAS_KEYS, keycap, keyOf } from "../keys.js";
import { plural, t } from "../translation.js";
import { VALUES, WIDGETS } from "./registry.js";

const NO_CHAINS = { mentions: [], appositives: [], names: [], skipped: [], dismissed: [] };
const PROMPTS = {
  choose: HAS_KEYS ? t`Choose words with ← → and Shift, or drag over them` : t`Tap a word`,
  resize: HAS_KEYS ? t`← → move the start, with Shift the end; or click. Enter keeps it.` : t`Tap the new start or end.`,
  appose: HAS_KEYS ? t`Go to the other part and press Enter, or click it.` : t`Tap the other part.`,
  merge: t`Choose the entity to merge with, below or in the text.`,
};
const STEPS = { ArrowDown: 1, ArrowUp: -1, "]": 1, "[": -1 };

// Every entity begins as one mention, so that warning comes last and is not underlined.
const isLoner = (warning) => warning.check === "singleton";

WIDGETS.chains = (field, form) => new Chains(field, form);
VALUES.chains = { flaw, brief };

function flaw({ mentions, appositives }) {
  const quote = ({ text }) => `“${[...text].slice(0, 60).join("")}”`;
  const groups = (records, key) => [...groupBy(records, key).values()];
  const twice = groups(mentions, ({ begin, end }) => `${begin}-${end}`).find((same) => same.length > 1);
  if (twice) return t`${quote(twice[0])} belongs to two entities.`;
  const isFlawed = (parts) => parts.length < 2 || parts.filter(({ role }) => role === "head").length !== 1;
  const flawed = groups(appositives, ({ group }) => group).find(isFlawed);
  return flawed ? t`The appositive with ${quote(flawed[0])} needs one head and an attribute.` : null;
}

function brief({ mentions }) {
  const { size } = new Set(mentions.map((mention) => mention.entity));
  return size ? plural("{0} entity", "{0} entities", size) : t`no entities`;
}

class Chains {
  #warnings = [];
  #visited;
  #acting = false;
  /** The entity whose name is being typed. */
  #renamed;

  constructor(field, form) {
    this.field = field;
    this.form = form;
    const acting = (action) => (...given) => this.#act(() => action(...given), { scroll: false });
    this.prose = new Prose({
      onDrag: acting((first, last) => this.editor.goTo(this.editor.words.between(first, last))),
      onPick: acting((first, last, event) => this.#pick(first, last, event)),
    });
    this.chooser = new Chooser({
      onQuery: () => this.#draw(),
      onChoose: (target) => this.#act(() => form.root.disabled || this.editor.choose(target)),
      onShow: ({ mentions }) => this.#act(() => this.editor.goTo(mentions[0])),
    });
    this.entityList = new EntityList(acting((id) => (this.editor.chosen = this.editor.chosen === id ? undefined : id)));
    this.warningList = new WarningList({
      onVisit: (warning) => this.#act(() => this.#visit(warning)),
      onDismiss: acting((warning) => this.editor.dismiss(warning)),
    });
    this.commands = this.#commands();
    this.quote = el("p", { class: "quote", ...WRITTEN });
    this.status = el("p", { class: "status" });
    this.name = el("input", { "aria-label": t`Name of the entity`, maxlength: 200, hidden: true });
    this.name.addEventListener("keydown", (event) => this.#onNameKey(event));
    this.name.addEventListener("blur", () => this.#keepName());
    addEventListener("pagehide", () => this.#keepName());
    /** A page may move this into its own text. */
    this.stage = el("div", { class: "stage running-text", "data-field": field.name }, this.prose.element);
    this.element = el(
      "div",
      { class: "chains" },
      this.stage,
      el("div", { class: "at-cursor", "aria-live": "polite" }, this.quote, this.status, this.name),
      el("div", { class: "options" }, this.commands.map((command) => command.button)),
      ...[this.chooser, this.entityList, this.warningList].map((part) => part.element),
    );
  }

  /** With no mention offered, nobody knows how many there are to mark. */
  get progress() {
    const { length } = this.editor?.words.offered ?? [];
    return length ? [length - this.editor.reading.undecided.length, length] : [(this.form.values[this.field.name] ?? NO_CHAINS).mentions.length];
  }

  update() {
    if (this.#acting) return;
    const { words, values } = this.form;
    const value = values[this.field.name] ?? NO_CHAINS;
    const [earlier, isNew] = [this.editor?.cursor, this.editor?.words.list !== words];
    if (!words.length) return;
    if (isNew) {
      this.editor = new Editor(new Words(words), value, (changed) => this.form.enter({ [this.field.name]: changed }));
      this.prose.show(this.editor.words);
      this.#warnings = [];
    } else if (value !== this.editor.value) this.editor.follow(value);
    this.#draw();
    if (this.editor.cursor !== earlier) this.prose.reveal(this.editor.cursor);
  }

  /** Show the server's warnings about this item. */
  warn(warnings, unchecked) {
    this.#warnings = warnings.filter(({ field }) => field === this.field.name).sort((a, b) => +isLoner(a) - +isLoner(b) || inOrder(a, b));
    this.warningList.open(unchecked);
    if (this.editor) this.#draw();
  }

  /** Moving on with nothing marked says that there is nothing to mark. */
  conclude() {
    this.form.enter({ [this.field.name]: NO_CHAINS });
    return true;
  }

  /** Keys that go to the editor before the page sees them. Returns whether this was one. */
  intercept(event) {
    const key = (event.key.length > 1 && event.key !== "Dead") || event.key === " " ? event.key : keyOf(event);
    const pressesButton = ["Enter", " "].includes(key) && event.target.matches("a, button, summary");
    if (!this.editor || pressesButton || this.form.has(key) || event.key === "?") return false;
    const action = this.#movement(key, event) ?? this.#change(key);
    if (action) this.#act(action);
    return Boolean(action);
  }

  #commands() {
    const isMarked = ({ here }) => here.mention || here.part;
    /** @type {[key: string, label: string, applies: Function, action: Function][]} */
    const commands = [
      ["n", t`New`, () => true, (editor) => editor.start()],
      [" ", t`Skip`, () => true, (editor) => editor.skip()],
      ["a", t`Appositive`, () => true, (editor) => editor.begin("appose")],
      ["h", t`Head`, ({ here }) => here.part?.role === "attribute", (editor) => editor.makeHead()],
      ["b", t`Bounds`, () => true, (editor) => editor.begin("resize")],
      ["r", t`Rename`, ({ lit }) => lit, () => this.#askName()],
      ["m", t`Merge`, ({ entity }) => entity, (editor) => editor.begin("merge")],
      ["x", t`Split`, ({ entity, here }) => entity && entity.mentions[0] !== here.mention, (editor) => editor.split()],
      ["Delete", t`Remove`, isMarked, (editor) => editor.remove()],
    ];
    return commands.map(([key, label, applies, action]) => {
      const isPossible = () => !this.editor.pending && applies(this.editor);
      // Pressing the key of a pending command again ends it.
      const ends = () => key === { resize: "b", appose: "a", merge: "m" }[this.editor.pending?.name];
      const run = () => (ends() ? this.editor.finish() : isPossible() && action(this.editor));
      const button = this.form.button({ label }, () => this.#act(run));
      button.prepend(/^\w$/.test(key) ? keycap(key) : el("kbd", {}, key === " " ? t`Space` : t`Del`));
      return { key, run, button, isEnabled: () => ends() || isPossible() };
    });
  }

  #movement(key, { shiftKey }) {
    const { editor } = this;
    const { stops, undecided } = editor.reading;
    const forward = () => (getComputedStyle(this.prose.element.firstChild).direction === "rtl" ? -1 : 1);
    if (shiftKey && ["ArrowDown", "ArrowUp"].includes(key)) {
      return () => editor.goToWord(this.prose.wordInNextLine(editor.cursor, STEPS[key]));
    }
    if (key in STEPS) return () => editor.step(stops, STEPS[key]);
    if (key === "Enter" && editor.pending) return () => editor.finish();
    // With nothing else left to decide, Enter is the page's "next".
    const isLeft = undecided.some((stop) => !samePlace(stop, editor.cursor));
    return {
      Enter: isLeft && !this.form.root.disabled ? () => editor.step(undecided, 1, { around: true }) : undefined,
      ArrowRight: () => editor.stepWord(forward(), shiftKey),
      ArrowLeft: () => editor.stepWord(-forward(), shiftKey),
      Backspace: () => editor.back(),
      Escape: editor.pending || editor.chosen !== undefined ? () => editor.cancel() : undefined,
      Home: () => editor.goTo(stops[0] ?? editor.words.between(0, 0)),
      End: () => editor.goTo(editor.reading.frontier),
      ".": () => editor.stepSentence(1),
      ",": () => editor.stepSentence(-1),
      j: () => editor.step(editor.lit?.mentions ?? [], 1, { around: true }),
      k: () => editor.step(editor.lit?.mentions ?? [], -1, { around: true }),
      w: () => this.#visit(this.#nextWarning()),
    }[key];
  }

  #change(key) {
    if (this.form.root.disabled) return undefined;
    if (/^[1-9]$/.test(key)) return () => this.chooser.choose(key - 1, (target) => this.editor.choose(target));
    if (key === "e") return () => this.chooser.input.focus();
    if (key === "d") return () => this.#warningHere() && this.editor.dismiss(this.#warningHere());
    return this.commands.find((command) => command.key === key)?.run;
  }

  /** A click takes the innermost phrase, and each further click the one around it. */
  #pick(first, last, { shiftKey }) {
    const { editor } = this;
    const pending = editor.pending?.name;
    document.activeElement.blur();
    const around = editor.around(first);
    if (first !== last) editor.goTo(editor.words.between(first, last));
    else if (pending === "resize") {
      const [start, end] = editor.words.range(editor.cursor);
      editor.goTo(editor.words.between(first, first - start < end - first ? end : start));
    } else if (pending === "merge" || (shiftKey && !pending && !this.form.root.disabled)) {
      const place = around.find((each) => each.mention) ?? around[0];
      if (!samePlace(place, editor.cursor)) editor.choose(editor.reading.entityAt(place) ?? { mentions: [place] });
      return;
    } else if (pending) editor.goTo(around.findLast((each) => each.begin >= editor.pending.place.end || each.end <= editor.pending.place.begin));
    else editor.goTo(around[(around.findIndex((each) => samePlace(each, editor.cursor)) + 1) % around.length]);
    if (pending) editor.finish();
  }

  #askName() {
    const { id, name } = this.editor.lit;
    this.#renamed = { id, name: name.slice(0, 200).toWellFormed() };
    Object.assign(this.name, { hidden: false, value: this.#renamed.name });
    this.name.focus();
    this.name.select();
  }

  #onNameKey(event) {
    if (!["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") this.#renamed = undefined;
    // Enter also fixes a name that was only proposed.
    else this.#renamed.name = undefined;
    this.name.blur();
  }

  #keepName() {
    const [renamed, typed] = [this.#renamed, this.name.value];
    [this.#renamed, this.name.hidden] = [undefined, true];
    if (renamed && typed !== renamed.name) this.#act(() => this.editor.rename(renamed.id, typed.trim()));
  }

  #openWarnings() {
    const { dismissed } = this.editor.value;
    return this.#warnings.filter((warning) => !isAmong(dismissed, warning));
  }

  #warningHere() {
    const here = this.#openWarnings().filter((warning) => samePlace(warning, this.editor.cursor));
    return here.find((warning) => warning.check === this.#visited) ?? here[0];
  }

  #nextWarning() {
    const [open, here] = [this.#openWarnings(), this.#warningHere()];
    const isVisited = here && here.check === this.#visited;
    return (isVisited ? open[open.indexOf(here) + 1] : here) ?? open[0];
  }

  #visit(warning) {
    this.#visited = warning?.check;
    this.editor.goTo(warning && this.editor.words.place(warning.begin, warning.end));
  }

  /** Run a command and draw once. */
  #act(action, { scroll = true } = {}) {
    const before = this.editor.cursor;
    this.editor.notice = "";
    this.#acting = true;
    try {
      action();
    } finally {
      this.#acting = false;
    }
    this.#draw();
    if (scroll && this.editor.cursor !== before) this.prose.reveal(this.editor.cursor);
  }

  #draw() {
    const { reading, cursor, pending, lit, chosen } = this.editor;
    const warnings = this.#openWarnings();
    this.prose.draw(bandsOf(reading, { cursor, held: pending?.place, lit, warnings: warnings.filter((each) => !isLoner(each)) }));
    const isMerging = pending?.name === "merge";
    const targets = pending && !isMerging ? [] : ranked(reading, pending?.place ?? cursor, this.chooser.query, { entitiesOnly: isMerging });
    const isChosen = ({ id }) => id !== undefined && id === chosen;
    this.chooser.draw(targets.sort((a, b) => +isChosen(b) - +isChosen(a)));
    this.entityList.draw(reading.entities, lit);
    this.warningList.draw(warnings, this.#warningHere());
    for (const { button, isEnabled } of this.commands) button.disabled = !isEnabled();
    this.quote.textContent = cursor.text;
    this.status.textContent = this.editor.notice || (pending ? PROMPTS[pending.name] + (HAS_KEYS ? t` Esc cancels.` : "") : this.#describe());
    this.status.classList.toggle("asks", Boolean(pending));
  }

  #describe() {
    const { here, entity } = this.editor;
    const state = [
      entity && t`Mention ${entity.mentions.indexOf(here.mention) + 1} of ${entity.mentions.length} in ${entity.tag}`,
      here.part && (here.part.role === "head" ? t`Appositive head` : t`Appositive attribute`),
    ].filter(Boolean).join(" · ");
    if (state || here.skipped) return state || t`Skipped`;
    return here.offered ? t`Offered: link it, start an entity, or skip it` : PROMPTS.choose;
  }
}
