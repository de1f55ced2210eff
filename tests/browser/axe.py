"""axe-core's verdict on a page as it stands, in light and dark."""

from importlib.resources import files

SOURCE = (files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8")
GRAVE_VIOLATIONS = """async ([context, rules]) => {
    const grave = ({ impact }) => ["serious", "critical"].includes(impact);
    const options = { runOnly: rules ?? undefined, resultTypes: ["violations"], preload: false };
    const { violations } = await axe.run(context, options);
    return violations.filter(grave).map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`);
}"""
RULES_OF_COLOUR = ["color-contrast", "link-in-text-block"]


def install(page):
    """As an init script it is out of the content security policy's reach."""
    page.add_init_script(SOURCE)


def violations(page, within="html"):
    page.emulate_media(color_scheme="light")
    found = page.evaluate(GRAVE_VIOLATIONS, [within, None])
    page.emulate_media(color_scheme="dark")
    return found + page.evaluate(GRAVE_VIOLATIONS, [within, RULES_OF_COLOUR])
