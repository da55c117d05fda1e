"""The web page, in a real browser."""

import re
import shutil
from pathlib import Path

import polars as pl
import pytest
from playwright.sync_api import sync_playwright

from addreport import analyse, write_report
from tests.support import AWKWARD, awkward_study, needs, sample


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium")
    assert program, "The tests need chromium. Run: make tools-for-tests"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def opened(browser):
    """Opens a report away from its folder. It must raise no error, and ask for nothing but itself."""
    contexts, requests, errors = [], [], []

    def open_page(result, screen=None, **options):
        write_report(result, html=True, **options)
        file = Path("out/report.html").rename("alone.html").resolve()
        contexts.append(browser.new_context(offline=True, **screen or {}))
        page = contexts[-1].new_page()
        page.set_default_timeout(10_000)
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: errors.append(message.text))
        page.goto(file.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == [] and {url.rpartition("/")[2] for url in requests} == {"alone.html"}


@pytest.fixture(scope="module")
def study():
    frame = sample(3, 90, effect=0.8).with_columns(pl.col("site").replace({"s7": "Río Ñ"}))
    new = frame[:1].with_columns(pl.col("x1") + 0.5, site=pl.lit("fresh")).drop("zone")
    return analyse(frame, supplementary=new)


def centre(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def find(page, name):
    """Where the ring that a search draws is, in the first figure."""
    page.fill("#search input", name)
    ring = page.locator(".found:visible").first
    ring.scroll_into_view_if_needed()
    page.evaluate("new Promise(requestAnimationFrame)")
    return centre(ring)


def tip(page):
    return " ".join(page.inner_text("#tip").split()) if page.is_visible("#tip") else None


@needs("chromium")
def test_a_search_finds_a_mark_and_pointing_names_it(opened, study):
    page = opened(study)
    scores = study.scores().filter(~pl.col("supplementary"))
    wrong = scores.filter(pl.col("group") != pl.col("allocated_loo")).row(0, named=True)
    place = find(page, wrong["label"])
    page.mouse.move(*place)
    allocation = f"Allocation in cross-validation: {wrong['allocated_loo']}."
    assert tip(page) == f"{wrong['label']} Zone: {wrong['group']}. {allocation}"
    # Under the ring lies the ink of that group.
    ink = page.evaluate("([x, y]) => document.elementsFromPoint(x, y).map(e => e.dataset.group)", place)
    assert str(study.groups.index(wrong["group"])) in ink
    page.mouse.move(*find(page, "fresh"))
    assert tip(page) == f"fresh Allocation: {study.supplementary.groups[0]}."
    page.mouse.move(0, 0)
    assert tip(page) is None

    for typed, names in (("RIO n", ["Río Ñ"]), ("s8", ["s8"]), ("res", ["fresh"]), ("nobody", [])):
        page.fill("#search input", typed)
        assert page.locator("#found b").all_inner_texts() == names
        assert page.locator("#exhibit-overview-1-2 .found:visible").count() == len(names)
    assert page.inner_text("#found") == "No mark has that name."


@needs("chromium")
def test_the_legend_hides_a_group_and_brings_it_back(opened, study):
    page = opened(study, label=["s1", "s2"])
    figure = page.locator("#exhibit-overview-1-2 .wide")
    own, others = (figure.locator(f'path[data-group="{group}"]:visible') for group in (0, 1))
    drawn = own.count()
    button = figure.get_by_role("button", name="zone1")
    find(page, "s1")
    place = centre(figure.locator(".found"))
    top = page.evaluate("scrollY")
    button.click()
    assert own.count() == 0 and others.count() >= 3
    assert not figure.get_by_text("s1", exact=True).is_visible()
    assert figure.get_by_text("s2", exact=True).is_visible()
    page.mouse.move(place[0], place[1] + top - page.evaluate("scrollY"))
    assert not (tip(page) or "").startswith("s1 ")
    button.press("Enter")
    assert own.count() == drawn


@needs("chromium")
def test_it_fits_a_phone_and_a_tap_names_a_mark(opened, study):
    phone = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}
    page = opened(study, phone, language="es", individual_noun=["muestras"])
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    pixels = page.locator("svg:visible text").evaluate_all(
        "texts => texts.map(t => t.getAttribute('font-size') * t.ownerSVGElement.getScreenCTM().a)"
    )
    assert min(pixels) > 9
    assert page.get_attribute("#search input", "placeholder") == "Buscar una muestra"
    page.touchscreen.tap(*find(page, "s2"))
    assert tip(page).startswith("s2 Grupo: zone2.")
    box = page.locator("#tip").bounding_box()
    assert 0 <= box["x"] <= 360 - box["width"]


@needs("chromium")
def test_users_text_stays_text(opened):
    page = opened(awkward_study(), title=AWKWARD[0], author=AWKWARD[1])
    assert page.title() == page.inner_text("h1") == AWKWARD[0]
    assert page.locator("script").count() == 2 and page.locator("img, s, u").count() == 0
    assert set(AWKWARD) <= set(page.locator("tbody th").all_inner_texts())
    lettering = "".join(page.locator("#exhibit-overview-1-2 .wide text").all_text_contents())
    assert all(name.replace(" ", "") in lettering.replace(" ", "") for name in AWKWARD[:3])
    page.mouse.move(*find(page, AWKWARD[0]))
    assert tip(page).startswith(f"{AWKWARD[0]} Zone: {AWKWARD[0]}.")


@pytest.mark.parametrize("groups", [2, 3])
@needs("chromium")
def test_a_crowd_is_an_image_or_a_share_and_each_mark_keeps_its_own_name(opened, groups):
    frame = sample(1, 3000, r=groups)
    page = opened(analyse(frame), sections=["summary"])
    assert page.locator(".wide image").count() == (groups == 3)
    assert page.locator("svg *").count() < 500 and page.get_by_role("button").count() == 0
    page.mouse.move(*find(page, "s2"))
    assert "s2 Zone: zone2." in tip(page)


def test_a_large_crowd_leaves_its_names_out():
    write_report(analyse(sample(1, 12_000)), html=True, sections=["summary"])
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert "data:image/png" in page and "s11999" not in page and 'id="search"' not in page


def test_every_reference_leads_to_its_exhibit(iris):
    write_report(iris, html=True, convention="apa")
    page = Path("out/report.html").read_text(encoding="utf-8")
    links = re.findall(r'href="#(exhibit-[^"]+)">(\d+)<', page)
    assert len(links) > 15
    for target, number in links:
        assert re.search(rf'(?s)id="{target}">.*?<b>\w+&nbsp;(\d+)</b>', page)[1] == number
