"""The explorer in headless Chromium."""

import shutil

import pytest
from builders import EXAMPLES
from explorer_site import MARKUP, birds, serving, site  # noqa: F401

import kgbuild

# ruff: noqa: F811

playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright, from the test extra")
expect = playwright.expect
expect.set_options(timeout=30_000)

MIDDLE_OF_A_LINE = """line => {
  const point = line.getPointAtLength(line.getTotalLength() / 2).matrixTransform(line.getScreenCTM());
  return [point.x, point.y];
}"""


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("needs Chromium: apt install chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """No script may fail, and nothing may be fetched from elsewhere."""
    faults = []
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        opened = context.new_page()
        opened.on("pageerror", faults.append)
        opened.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        opened.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
        yield opened
    assert faults == []


def test_from_search_to_method_to_arrow_to_evidence_to_a_correction(page, tmp_path):
    out = tmp_path / "out"
    kgbuild.run(EXAMPLES, out)
    with serving(out) as moths:
        page.goto(moths.url)
        page.get_by_role("combobox").press_sequentially("deepm")
        page.locator(".suggestions a[href='/method/deepmoth']").click()
        expect(page.locator("h1")).to_have_text("DeepMoth method")
        line = page.locator("svg a[href='/link?from=mothnet&to=deepmoth'] .target")
        page.mouse.click(*line.evaluate(MIDDLE_OF_A_LINE))
        for _ in ("clicked", "reloaded"):
            expect(page.locator(".evidence h2").first).to_have_text("DeepMoth extends MothNet")
            expect(page.locator(".evidence blockquote").first.locator("mark").last).to_have_text("MothNet")
            page.reload()
        page.locator(".evidence h3 a").first.click()
        claim = page.locator("#used [id='method/mothnet']")
        claim.get_by_text("Wrong?").click()
        claim.get_by_label("It is only mentioned").click()
        expect(claim.get_by_label("It is only mentioned")).to_have_text("Copied")
        (tmp_path / "fixes.txt").write_text(page.evaluate("navigator.clipboard.readText()"))
        kgbuild.run([], out, corrections=tmp_path / "fixes.txt")
        page.reload()
        while page.get_by_text("is being read").count():
            page.reload()
        expect(page.locator("#mentioned [id='method/mothnet'] .confidence")).to_have_text("corrected")


def test_all_of_it_by_keyboard(page, site):
    page.goto(f"{site.url}/papers", wait_until="load")
    page.keyboard.type("/kite")
    expect(page.locator(".suggestions .name")).to_have_text(["Kite", "Kites over the Café"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.locator(".frame.movable").focus()
    while page.locator("svg .arrow:focus").count() == 0:
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".evidence")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".evidence")).to_be_hidden()
    expect(page.locator("svg .arrow:focus")).to_have_count(1)
    page.goto(f"{site.url}/query")
    page.get_by_label("SPARQL query").press("Control+Enter")
    expect(page.locator("#results td").first).to_be_visible()


def test_the_roadmap_pans_zooms_filters_and_downloads(page, site):
    page.goto(f"{site.url}/method/kite")
    node = page.locator(".movable svg a[href='/method/swift'] text")
    expect(page.locator(".axis span")).to_have_text(["2020", "2018", "2016"])
    before = node.bounding_box()
    page.mouse.move(before["x"] + 10, before["y"] + 10)
    page.mouse.down()
    page.mouse.move(before["x"] - 50, before["y"] + 10, steps=3)
    page.mouse.up()
    assert (node.bounding_box()["x"], page.url) == (pytest.approx(before["x"] - 60, abs=1), f"{site.url}/method/kite")
    page.get_by_label("Zoom in").click()
    assert node.bounding_box()["width"] == pytest.approx(before["width"] * 1.3, rel=0.05)
    page.get_by_label("Least confidence").fill("0.7")
    expect(page.locator("svg .arrow")).to_have_count(1)
    assert page.url.endswith("?confidence=0.7")
    with page.expect_download() as download:
        page.get_by_text("Download SVG").click()
    assert [name in download.value.path().read_text() for name in (">Swift<", ">OwlNet<")] == [True, False]
    node.click()
    expect(page.locator("h1")).to_have_text("Swift method")


def test_markup_is_text_and_pages_fit_a_phone(page, site):
    page.set_viewport_size({"width": 360, "height": 700})
    for path in ("/", "/method/owlnet", "/paper/10.1000%2Fkite%231", "/query?named=top-methods", "/roadmap/kite"):
        page.goto(site.url + path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
    page.get_by_label("Kite → <u>Tern").dispatch_event("click")
    expect(page.locator(".evidence h3 a")).to_have_text(MARKUP)
    page.locator(".search input").fill("onerror")
    expect(page.locator(".suggestions .name")).to_have_text(MARKUP)
    expect(page.locator("img[src=x], u")).to_have_count(0)


def test_without_scripts_plain_links_lead_to_the_evidence(browser, site):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{site.url}/method/kite")
        page.get_by_text("Open the roadmap of Kite").click()
        page.get_by_label("OwlNet → Kite").press("Enter")
        expect(page.locator("h2").first).to_have_text("Kite extends OwlNet")
