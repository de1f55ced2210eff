// The styles and scripts use nothing that MDN's data says one of the oldest browsers lacks.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import test from "node:test";
import postcss from "postcss";
import ts from "typescript";

const mdn = createRequire(import.meta.url)("@mdn/browser-compat-data");

const NAMES = {
  Chrome: ["chrome", "chrome_android"],
  Edge: ["edge"],
  Firefox: ["firefox", "firefox_android"],
  Safari: ["safari", "safari_ios"],
  "Samsung Internet": ["samsunginternet_android"],
};
const manual = readFileSync("docs/guides/administrator/installing.md", "utf8");
const OLDEST = Object.entries(NAMES).flatMap(([name, keys]) =>
  keys.map((key) => [key, manual.match(new RegExp(`^\\| ${name}\\b[^|]*\\| ([\\d.]+) \\|`, "m"))[1]]),
);

// Without these a page only looks plainer, or its script asks first.
const OPTIONAL = new Set([
  "field-sizing", "font-family: ui-monospace", "resize", "cursor",
  "getLayoutMap",
]);
// Our own methods, on objects whose type is unknown.
const OURS = new Set(["draw", "lines", "range"]);

const isOptional = (name) => OPTIONAL.has(name) || OPTIONAL.has(name.split(": ")[0]);

const isUpTo = (version, limit) => version.replace("≤", "").localeCompare(limit, "en", { numeric: true }) <= 0;

function lacking(feature) {
  const works = (oldest) => ({ version_added: added, version_removed: removed, flags, prefix, alternative_name }) =>
    added && added !== "preview" && isUpTo(added, oldest) && !(removed && isUpTo(removed, oldest)) && !flags && !prefix && !alternative_name;
  return OLDEST.filter(([key, oldest]) => ![feature.__compat.support[key]].flat().some(works(oldest))).map(([key]) => key);
}

/** A name may stand for several features. It is missing if all of them are. */
function missing(used) {
  const found = used.flatMap(([name, ...features]) => {
    const gaps = features.filter((feature) => feature?.__compat).map(lacking);
    return gaps.length && gaps.every((gap) => gap.length) && !isOptional(name) ? [`${name}: ${gaps[0].join(" ")}`] : [];
  });
  return [...new Set(found)].sort();
}

const named = (tree, name) =>
  Object.entries(tree).flatMap(([key, below]) => (key === "__compat" ? [] : [...(key === name ? [below] : []), ...named(below, name)]));

function usedInStyles(source) {
  const { properties, selectors, types, "at-rules": atRules } = mdn.css;
  const used = [];
  const each = (text, pattern, use) => [...text.matchAll(pattern)].forEach(([, name]) => used.push(use(name)));
  postcss.parse(source).walk(({ type, parent, prop, value, selector, name, params }) => {
    if (type === "decl") {
      if (prop.startsWith("-webkit-") || parent.some((other) => other.prop === `-webkit-${prop}`)) return;
      used.push([prop, properties[prop]]);
      each(value, /([a-z-]+)\(/g, (call) => [`${call}()`, ...named(types, call)]);
      each(value, /(?<![\w-])([a-z][a-z-]+)/g, (word) => [`${prop}: ${word}`, properties[prop]?.[word]]);
      each(value, /\d([a-z]+)\b/g, (unit) => [unit, types.length[unit]]);
    } else if (type === "rule") {
      each(selector, /:([a-z][a-z-]+)/g, (pseudo) => [`:${pseudo}`, selectors[pseudo]]);
    } else if (type === "atrule") {
      used.push([`@${name}`, atRules[name]]);
      each(params, /\(([a-z-]+)/g, (query) => [query, atRules[name]?.[query]]);
    }
    if (type !== "decl" && type !== "comment" && parent.type === "rule") used.push(["nesting", selectors.nesting]);
  });
  return used;
}

function usedInScripts(files) {
  const program = ts.createProgram(files, { allowJs: true, target: ts.ScriptTarget.ESNext, types: [] });
  const checker = program.getTypeChecker();
  const owners = { ...mdn.api, ...mdn.javascript.builtins, ...mdn.javascript.builtins.Intl };
  const used = [];
  function visit(node) {
    if (ts.isIdentifier(node)) {
      const { parent } = node;
      const isCalled = parent.name === node && ts.isCallExpression(parent.parent) && parent.parent.expression === parent;
      const declared = checker.getSymbolAtLocation(node)?.declarations?.[0];
      const members = (owner) => [owner?.[node.text], owner?.[`${node.text}_static`]].filter(Boolean);
      const anywhere = () => [owners[node.text], ...Object.values(owners).flatMap(members)];
      if (declared && program.isSourceFileDefaultLibrary(declared.getSourceFile())) {
        const exact = members(owners[declared.parent.name?.text?.replace(/^Readonly|Constructor$/, "")]);
        used.push([node.text, ...(exact.length ? exact : anywhere())]);
      } else if (!declared && isCalled && !OURS.has(node.text)) {
        used.push([node.text, ...anywhere()]); // a method of something whose type is unknown
      }
    }
    ts.forEachChild(node, visit);
  }
  files.forEach((file) => visit(program.getSourceFile(file)));
  return used;
}

const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(ending)).map((name) => `${folder}/${name}`);

test("the oldest browsers have all that the styles use", () => {
  assert.deepEqual(missing(filesIn("static/css", ".css").flatMap((file) => usedInStyles(readFileSync(file, "utf8")))), []);
});

test("the oldest browsers have all that the scripts use", () => {
  assert.deepEqual(missing(usedInScripts(filesIn("static/js", ".js"))), []);
});

test("the message about old browsers ends with just the versions that the manual names", () => {
  const { selectors, types } = mdn.css;
  const asked = [types.color["color-mix"], types.length.lh, selectors.has];
  const base = readFileSync("static/css/base.css", "utf8");
  assert.match(base, /@supports.*color-mix.*1lh.*:has[^{]*-moz-[^{]*:popover-open[^{]*{\s*#too-old/);
  for (const [key, oldest] of OLDEST) {
    const features = key.startsWith("firefox") ? [...asked, selectors["popover-open"]] : asked;
    const since = features.map((feature) => [feature.__compat.support[key]].flat()[0].version_added);
    assert.equal(since.reduce((a, b) => (isUpTo(a, b) ? b : a)), oldest, key);
  }
});

test("a style that is too new is noticed", () => {
  assert.match(missing(usedInStyles("a { color: light-dark(red, blue) }"))[0], /^light-dark\(\): .*safari_ios/);
});
