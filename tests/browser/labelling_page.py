"""The annotator's page, as a test sees and works it."""

from playwright.sync_api import expect

from annotation.models import Judgment

OUTBOX = "**/outbox/"


class LabellingPage:
    def __init__(self, page):
        self.page = page
        self.status = page.locator("#save-status")
        self.verdict = page.locator(".verdict")
        self.set_aside = page.locator("#set-aside")
        self.current = page.locator(".line[aria-current] .number")
        expect(self.current).to_be_visible()

    def press(self, keys):
        """Press keys in turn: `press("q Shift+W Enter")`."""
        for key in keys.split():
            self.page.keyboard.press(key)

    def write(self, text):
        self.page.keyboard.insert_text(text)

    def line(self, number):
        return self.page.locator("#text .line").filter(
            has=self.page.locator(f".number:text-is('{number}')")
        )

    def option(self, field, value):
        return self.page.locator(f"[data-field={field}] [data-value={value}]")

    def expect_at(self, number):
        expect(self.current).to_have_text(str(number))

    def expect_labels(self, *labels):
        expect(self.page.locator("#text .marks > :last-child")).to_have_text(list(labels))

    def expect_saved(self):
        expect(self.status).to_have_text("✓ All saved")

    def stored(self):
        """The batch's judgments in the test database, once all is saved."""
        self.expect_saved()
        batch = self.page.url.rstrip("/").rpartition("/")[2]
        return list(Judgment.objects.filter(batch=batch).order_by("item__number"))

    def intercept_saves(self, handler):
        """A page that is already open may send a request before it has learnt of a route."""
        self.page.route(OUTBOX, handler)
        self.page.reload()
        expect(self.current).to_be_visible()

    def another_tab(self):
        tab = self.page.context.new_page()
        tab.goto(self.page.url)
        return LabellingPage(tab)

    def submit(self):
        self.press("Control+Enter")
        self.page.wait_for_url("**/work/")
