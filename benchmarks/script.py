"""The JavaScript that the labelling page loads, uncompressed."""

from collections.abc import Iterator

from benchmarks import browser
from benchmarks.results import Result
from benchmarks.site import Site

TARGET_KILOBYTES = 100

# The browser's own record includes the modules that other modules import.
BYTES = """() => performance.getEntriesByType("resource")
  .filter(({ name }) => new URL(name).pathname.endsWith(".js"))
  .reduce((sum, { decodedBodySize }) => sum + decodedBodySize, 0)"""


def measure(site: Site) -> Iterator[Result]:
    [client] = site.join("reader", batches=1)
    with browser.opened(client, client.next_batch()) as page:
        page.wait_for_selector(browser.CURRENT_CLAUSE)
        page.wait_for_load_state("networkidle")
        size = page.evaluate(BYTES)
    yield Result("Script on the labelling page", size / 1000, "kB", TARGET_KILOBYTES)
