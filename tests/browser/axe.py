"""axe-core's verdict on a page as it stands."""

from importlib.resources import files

SOURCE = (files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8")
GRAVE_VIOLATIONS = """async (within) => {
    const grave = ({ impact }) => ["serious", "critical"].includes(impact);
    const { violations } = await axe.run(within, { resultTypes: ["violations"], preload: false });
    return violations.filter(grave).map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`);
}"""


def install(page):
    """As an init script it is out of the content security policy's reach."""
    page.add_init_script(SOURCE)


def violations(page, within="html"):
    return page.evaluate(GRAVE_VIOLATIONS, within)
