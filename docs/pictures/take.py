"""Take the studio's pictures again, with the starters: python docs/pictures/take.py"""

import csv
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from tonewright.studio import build, page_settings

HERE = Path(__file__).parent
COLUMNS = ["Handle", "Title", "Vendor", "Type", "Option1 Name", "Option1 Value", "Body (HTML)"]
CARE = "<ul><li>Holds 350 ml</li><li>Not for the microwave</li></ul>"
PRODUCTS = [
    ("Beck Cast Iron Skillet", "Skillet", "Size", "26 cm", ""),
    ("Fell Linen Apron", "Apron", "Color", "Indigo", "<p>We sew each one in our own workshop.</p>"),
    ("Fen Stoneware Mug", "Mug", "Color", "Moss", CARE),
    ("Moor Oak Chopping Board", "Chopping Board", "Size", "Large", ""),
    ("Ridge Kettle", "Kettle", "Material", "stainless steel", ""),
    ("Tarn Wool Blanket", "Blanket", "Color", "Rust", ""),
]


def write_shop(path: Path) -> None:
    with path.open("w", newline="") as stream:
        rows = [
            [title.lower().replace(" ", "-"), title, "Hollin & Vane", *rest]
            for title, *rest in PRODUCTS
        ]
        csv.writer(stream).writerows([COLUMNS, *rows])


def take(page: Page, shown: str, name: str) -> None:
    page.wait_for_selector(shown)
    page.wait_for_timeout(1500)
    page.screenshot(path=HERE / name)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        write_shop(shop := Path(folder, "products_export.csv"))
        studio = build(folder=Path(folder))
        address = studio.launch(**page_settings(), quiet=True, prevent_thread_lock=True)[1]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 820})
        page.set_default_timeout(120_000)
        page.goto(address)
        page.get_by_role("button", name="Write", exact=True).click()
        take(page, "#texts .text-card", "studio.png")
        page.get_by_role("tab", name="Catalogue").click()
        page.locator("[data-upload=upload]").set_input_files(shop)
        page.locator("[data-part=write]").click()
        page.wait_for_selector(".state.waiting", state="detached")
        page.keyboard.type("ao")
        take(page, ".desk h3:has-text('Fen')", "studio-desk.png")
        page.get_by_role("tab", name="Headlines").click()
        page.get_by_role("button", name="Rewrite", exact=True).click()
        take(page, ".candidates", "studio-headlines.png")


if __name__ == "__main__":
    main()
