import shutil
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect, sync_playwright

from hypkeras import geometry
from hypkeras.plots import Page

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium on the path")
MARKUP = "</script><img src=x onerror=alert(1)>$data"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def tab(browser):
    tab, trouble = browser.new_page(), []
    for event in ("pageerror", "dialog", "request"):
        tab.on(event, lambda happened: trouble.append(happened))
    yield tab
    tab.close()
    assert not trouble


def positions(tab):
    return np.array(tab.evaluate("[Array.from(x), Array.from(y)]")).T


def on_screen(tab, row):
    tab.wait_for_function("() => view.size > 1")
    left, top = tab.evaluate(f"toScreen(x[{row}], y[{row}])")
    return left + tab.locator("canvas").bounding_box()["x"], top


def drag(tab, start, end):
    tab.mouse.move(*start)
    tab.mouse.down()
    tab.mouse.move(*end, steps=5)
    tab.mouse.up()


def test_dragging_the_disk_carries_the_point_and_keeps_distances(tab, club):
    tab.set_content(club.explore().html)
    drag(tab, on_screen(tab, 0), (800, 300))
    assert_allclose(on_screen(tab, 0), (800, 300), atol=8)
    moved = geometry.from_poincare(positions(tab))
    assert_allclose(geometry.distance(moved, moved[5]), club.distance(club.nodes, 5), atol=1e-6)


def test_hover_names_a_node_and_a_click_centres_it(tab, club):
    tab.set_content(club.explore().html)
    tab.mouse.move(*on_screen(tab, 33))
    expect(tab.locator("#tip")).to_have_text("33 Officer")
    tab.mouse.click(*on_screen(tab, 33))
    expect(tab.locator("#chosen")).to_have_text("33 · Officer · 17 edges")
    tab.wait_for_function("() => Math.hypot(x[33], y[33]) < 1e-9")


def test_markup_in_a_name_stays_text_in_a_notebook(tab, club):
    page = Page(replace(club.scene(), names=[MARKUP, *range(1, 34)]))
    tab.set_content(page._repr_html_())
    frame = tab.frame_locator("iframe")
    frame.locator("#search").fill("IMG")
    frame.locator("#search").press("Enter")
    expect(frame.locator("#chosen")).to_contain_text(MARKUP)
    expect(frame.locator("img")).to_have_count(0)


def test_a_flat_map_pans_and_zooms(tab, flat_map):
    tab.set_content(flat_map.explore().html)
    before = np.array([on_screen(tab, row) for row in (0, 1)])
    drag(tab, (700, 300), (750, 330))
    panned = np.array([on_screen(tab, row) for row in (0, 1)])
    assert_allclose(panned - before, [[50, 30]] * 2, atol=1)
    tab.mouse.wheel(0, -400)
    tab.wait_for_function("() => view.zoom > 2")
