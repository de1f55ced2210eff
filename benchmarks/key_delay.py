"""From a key to the next clause on the screen, in the longest document, on a slow network."""

import random
from collections.abc import Iterator
from statistics import median

from playwright.sync_api import Page

from benchmarks import browser
from benchmarks.results import Result, p95
from benchmarks.site import Site

TARGET_MS = 32
KEYS = 200
PRESETS = "123456"
LATENCY_MS = 2000

# Only a key that moved to another clause counts, so a page that ignores keys cannot pass.
RECORD = """() => {
  const current = () => document.querySelector("#text [aria-current]");
  window.delays = [];
  addEventListener("keydown", ({ timeStamp }) => {
    const before = current();
    afterNextFrame(() => {
      const delay = performance.now() - timeStamp;
      if (current() !== before) delays.push(delay);
    });
  }, { capture: true });
}"""


def measure(site: Site) -> Iterator[Result]:
    client = site.join_longest_document("typist")
    with browser.opened(client, client.next_batch()) as page:
        _delay_network(page)
        delays = _label(page)
    yield Result("Key to next clause, median", median(delays), "ms")
    yield Result("Key to next clause, p95", p95(delays), "ms", TARGET_MS)


def _delay_network(page: Page) -> None:
    devtools = page.context.new_cdp_session(page)
    devtools.send("Network.enable")
    unlimited = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    devtools.send("Network.emulateNetworkConditions", unlimited | {"latency": LATENCY_MS})
    took = page.evaluate(
        """async () => {
          const began = performance.now();
          await fetch("/sign-in/");
          return performance.now() - began;
        }"""
    )
    if took < 0.9 * LATENCY_MS:
        raise RuntimeError("Chromium did not delay the network.")


def _label(page: Page) -> list[float]:
    page.evaluate(RECORD)
    chance = random.Random(0)
    for _ in range(KEYS):
        page.keyboard.press(chance.choice(PRESETS))
        # Uneven pauses let keys fall anywhere between two frames.
        page.wait_for_timeout(chance.uniform(50, 100))
    page.evaluate("() => new Promise((done) => afterNextFrame(() => done()))")
    delays: list[float] = page.evaluate("() => delays")
    if len(delays) != KEYS:
        raise RuntimeError(f"Only {len(delays)} of {KEYS} keys moved to another clause.")
    return delays
