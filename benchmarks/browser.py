"""A page in the system's Chromium, signed in as a client is."""

from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, sync_playwright

from benchmarks.client import Client
from tests import chromium

CURRENT_CLAUSE = "#text [aria-current]"

# A message posted from an animation frame arrives once that frame has been painted.
AFTER_NEXT_FRAME = """() => {
  window.afterNextFrame = (then) => requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = then;
    port2.postMessage(null);
  });
}"""


@contextmanager
def opened(client: Client, path: str) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        for cookie in client.cookies.values():
            page.context.add_cookies(
                [{"name": cookie.key, "value": cookie.value, "url": client.url}]
            )
        page.goto(client.url + path, wait_until="load")
        page.evaluate(AFTER_NEXT_FRAME)
        yield page
        browser.close()
