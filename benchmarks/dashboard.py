"""From a submit to the open dashboard showing figures that include it."""

import random
import time
from collections.abc import Iterator
from statistics import median

from playwright.sync_api import Page

from benchmarks import browser
from benchmarks.client import Client
from benchmarks.results import Growth, Result
from benchmarks.site import PROJECT, Site

TARGET_SECONDS = 1
SUBMITS = 7
ANNOTATOR = "submitter"

# An annotator's count comes from the same snapshot as the coefficients.
WATCH = """([name, judged]) => {
  const selector = `#dashboard progress[aria-label="${name}"][value="${judged}"]`;
  window.shown = new Promise((resolve, reject) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector(selector)) return;
      observer.disconnect();
      afterNextFrame(() => resolve(Date.now() / 1000));
    });
    observer.observe(document.body, { childList: true, subtree: true });
    setTimeout(() => reject(new Error("The dashboard never showed the batch.")), 20_000);
  });
}"""


def measure(site: Site) -> Iterator[Result]:
    [annotator] = site.join(ANNOTATOR, batches=SUBMITS)
    [lead] = site.join("lead", role="lead")
    with browser.opened(lead, f"/projects/{PROJECT}/dashboard/") as page:
        waits = list(_submit_batches(annotator, page))
    name = "Submit to new values"
    yield Result(f"{name}, median", median(waits), "s", TARGET_SECONDS, growth=Growth.FLAT)
    yield Result(f"{name}, worst of {SUBMITS}", max(waits), "s")


def _submit_batches(annotator: Client, dashboard: Page) -> Iterator[float]:
    chance = random.Random(0)
    judged = 0
    for _ in range(SUBMITS):
        sheet = annotator.next_sheet()
        edits = list(sheet.edits())
        annotator.send(*edits)
        judged += len(edits)
        dashboard.evaluate(WATCH, [ANNOTATOR, judged])
        # Uneven pauses let submits fall anywhere between two polls.
        time.sleep(chance.random())
        began = time.time()
        annotator.send(sheet.submission())
        yield dashboard.evaluate("() => shown") - began
