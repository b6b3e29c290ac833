"""Runs a notebook in JupyterLab under Chromium, and opens a cell's report in both themes.

usage: browser.py URL FOLDER-FOR-SCREENSHOTS
"""

import shutil
import sys

from playwright.sync_api import expect, sync_playwright

OFFLINE = "--disable-background-networking --disable-component-update --disable-sync --no-first-run".split()
#: The ratio of a text's brightness to that of the page, by the web's accessibility guidelines.
CONTRAST = """element => {
    const canvas = document.createElement('canvas').getContext('2d');
    const brightness = (...colours) => {
        colours.forEach(colour => { canvas.fillStyle = colour; canvas.fillRect(0, 0, 1, 1); });
        const linear = part => (part /= 255) <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4;
        const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map(linear);
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
    };
    const page = getComputedStyle(document.body).getPropertyValue('--jp-layout-color0');
    const both = [brightness(page), brightness(page, getComputedStyle(element).color)];
    return Math.max(...both) / Math.min(...both);
}"""


def command(page, name, arguments=None):
    """It does not wait for the command's end, since that wait would have no time limit."""
    page.evaluate("([name, given]) => { jupyterapp.commands.execute(name, given) }", [name, arguments or {}])


def main(url, folder):
    expect.set_options(timeout=180_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page(viewport={"width": 1100, "height": 1000})
        page.set_default_timeout(180_000)
        page.goto(url)
        expect(page.get_by_text("| Idle")).to_be_visible()
        page.get_by_role("button", name="No", exact=True).click()
        command(page, "notebook:run-all-cells")
        report = page.locator(".jp-CodeCell").nth(1).locator("details.accelrun")
        heading, line = report.locator("h1"), report.locator("> summary")
        expect(line).to_contain_text("accelrun: ")
        expect(heading).to_be_hidden()
        line.click()
        expect(heading).to_be_visible()
        expect(report).to_contain_text("cell 2, line 2")
        expect(report.locator(".source")).to_contain_text("# <b>from $5 to $9</b>")
        for theme in ("Light", "Dark"):
            command(page, "apputils:change-theme", {"theme": f"JupyterLab {theme}"})
            expect(page.locator("body")).to_have_attribute("data-jp-theme-name", f"JupyterLab {theme}")
            expect(page.locator("#jupyterlab-splash")).to_have_count(0)
            page.screenshot(path=f"{folder}/{theme.lower()}.png")
            texts = report.locator("summary, h1, h2, p, th, td, dt, dd, code, small, li, .line > *").all()
            faint = [text.inner_text() for text in texts if text.evaluate(CONTRAST) < 4.5]
            assert len(texts) > 20 and faint == [], faint
        assert report.locator("mjx-container, .source b").count() == 0


main(*sys.argv[1:])
