// The pages on which a worker has nothing to label: one waits for work, one ends the study.

import { byId } from "./dom.js";

const LOOK_AGAIN_MS = 10_000;

if (byId("waiting")) {
  const timer = setTimeout(() => location.reload(), LOOK_AGAIN_MS);
  // A reload that fell due while "Finish now?" was being asked would cancel the answer.
  addEventListener("submit", (event) => event.defaultPrevented || clearTimeout(timer));
}

if (byId("completion")) {
  const { outbox } = await import("./outbox.js");
  const completeOnceSaved = () => {
    const isSaved = !outbox.waiting.length;
    byId("still-saving").hidden = isSaved;
    byId("completion").hidden = !isSaved;
    // The content security policy would stop a form's redirect to another site, but not a link.
    if (isSaved && !outbox.setAside.length) byId("redirect")?.click();
  };
  outbox.addEventListener("change", completeOnceSaved);
  completeOnceSaved();
}
