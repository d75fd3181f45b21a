from dataclasses import replace

import matplotlib.image
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect, sync_playwright

import hypkeras as hk
from hypkeras import geometry
from hypkeras.basics.labels import as_labels
from hypkeras.plots import Page, Scene
from tests.explorer import CHROMIUM, Explorer

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium on the path")
MARKUP = "</script><img src=x onerror=alert(1)>$data"
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def explore(browser, tmp_path):
    contexts, trouble = [], []

    def open_page(page, **device):
        contexts.append(browser.new_context(**device))
        tab = contexts[-1].new_page()
        tab.on("pageerror", trouble.append)
        tab.on("dialog", trouble.append)
        tab.on("request", lambda sent: sent.url.startswith("http") and trouble.append(sent))
        return Explorer(tab, page, tmp_path / "page.html")

    yield open_page
    for context in contexts:
        context.close()
    assert not trouble


@pytest.fixture(scope="module")
def crowd():
    """600 people, of whom 17 share a surname, and one knows 250."""
    graph = nx.powerlaw_cluster_graph(600, 2, 0.6, seed=0)
    graph.add_edges_from((0, other) for other in range(350, 600))
    names = {node: f"Ann{node} {'Núñez-Smith' if node % 36 == 1 else 'Lee'}" for node in graph}
    return hk.embed_graph(nx.relabel_nodes(graph, names | {7: "big_cat.n.01"}), epochs=0, verbose=0)


def cloud(count, **more):
    return Scene(np.random.default_rng(0).normal(size=(count, 2)), "euclidean", **more)


def test_search_finds_every_match_however_it_is_spelled_with_hubs_first(explore, crowd):
    page = explore(crowd.explore())
    assert page.search("Big Cat") == ["big_cat.n.01"]
    found = page.search("nunez smith")
    degrees = crowd.graph.degree[crowd.model.index.rows(found)]
    assert (len(found), list(degrees)) == (17, sorted(degrees, reverse=True))
    expect(page.tab.locator("#matches")).to_contain_text("17 matches")
    assert page.search("zzz") == []


def test_a_leaf_shows_its_path_and_a_parent_its_children(explore, parents):
    page = explore(hk.embed_graph(parents, epochs=0, verbose=0).explore())
    page.search("nabca\n")
    page.settle()
    assert page.listed("Path to the root") == ["nabc", "nab", "na", "n"]
    assert {"nabca", "nabc", "nab", "na", "n"} <= set(page.named)
    page.tab.get_by_role("button", name="nab", exact=True).click()
    assert sorted(page.listed("Children")) == ["naba", "nabb", "nabc"]


def test_all_of_a_hubs_neighbours_can_be_read(explore, crowd):
    page = explore(crowd.explore())
    page.search("Ann0 Lee\n")
    page.tab.get_by_role("group", name="Neighbours").locator("ul").hover()
    page.tab.mouse.wheel(0, 9999)
    buttons = page.tab.get_by_role("group", name="Neighbours").get_by_role("button")
    expect(buttons).to_have_count(int(crowd.graph.degree[0]))


@pytest.mark.parametrize("dim", [2, 6])
def test_the_nearest_are_those_of_the_embedding_and_not_of_its_picture(explore, karate, dim):
    embedding = hk.embed_graph(karate, dim, "edges", epochs=1, verbose=0)
    page = explore(embedding.explore())
    page.search("33\n")
    assert page.listed("Nearest") == [str(node) for node, _ in embedding.nearest(33)]
    expect(page.tab.locator("#chosen dl")).to_contain_text("clubOfficer")


def test_scrolling_keeps_the_point_under_the_mouse_and_brings_out_names(explore, crowd):
    page = explore(crowd.explore())
    name = page.ids[-1]
    place, radius = (
        page.place(name).round(),
        "(await import('explorer/points.js')).pointRadius(view)",
    )
    at_first = page.look(radius)
    assert name not in page.named
    page.scroll(place, -2000)
    zoom = page.look("view.zoom")
    assert zoom > 50
    assert_allclose(page.place(name), place, atol=zoom)  # the mouse is within a pixel of it
    assert any(page.ids.index(one) > 100 for one in page.named)
    assert page.look(radius) > at_first


def test_dragging_carries_the_point_keeps_distances_and_never_loses_the_graph(explore, club):
    page = explore(club.explore())
    goal = page.middle + 40
    page.drag(page.place(0), goal)
    assert_allclose(page.place(0), goal, atol=2)
    across = [0.45 * page.box["height"], 0]
    for _ in range(8):
        page.drag(page.middle - across, page.middle + across)
    disk = np.transpose(page.look("[[...view.u], [...view.v]]"))
    moved = geometry.from_poincare(disk)
    assert_allclose(
        geometry.distance(moved, moved[0]), club.distance(page.ids, page.ids[0]), atol=1e-6
    )
    assert np.linalg.norm(disk, axis=1).min() < 0.7


def test_a_flat_map_pans_and_stays_in_reach(explore, flat_map):
    page = explore(flat_map.explore())
    before = page.places()
    page.drag(page.middle, page.middle + np.array([50, 30]))
    assert_allclose(page.places() - before, [[50, 30]] * 300, atol=0.5)
    for _ in range(4):
        page.drag(page.middle - np.array([400, 0]), page.middle + np.array([400, 0]))
    assert page.look("painter.shown.length") > 0


def test_a_name_a_double_click_and_a_right_click(explore, club):
    page = explore(club.explore())
    name, place = next(iter(page.named.items()))
    page.tab.mouse.click(*place)
    assert page.chosen == name
    page.settle()
    assert_allclose(page.place(name), page.middle, atol=1)
    page.tab.mouse.click(*page.place(5), button="right")
    assert page.chosen == name
    page.tab.mouse.dblclick(*page.place(16), delay=80)
    page.settle()
    assert page.chosen == "16"


def test_only_a_picked_class_answers_until_the_view_is_reset(explore, club):
    page = explore(club.explore())
    tip = page.tab.locator("#tip")
    page.tab.get_by_role("button", name="Officer 17").click()
    page.tab.mouse.move(*page.place(16))
    expect(tip).to_be_hidden()
    page.tab.mouse.move(*page.place(33))
    expect(tip).to_have_text("33 label: Officer")
    page.tab.get_by_role("button", name="Reset view").click()
    page.tab.mouse.move(*page.place(16))
    expect(tip).to_contain_text("Mr. Hi")


def test_the_tooltip_is_current_and_whole_even_for_a_long_name_in_a_corner(explore):
    names = ["a", "long " * 60, "c"]
    page = explore(
        Page(Scene(np.array([[0, 0], [1, -1.0], [-1, 1]]), "euclidean", names)),
        viewport={"width": 1000, "height": 700},
    )
    tip = page.tab.locator("#tip")
    page.tab.mouse.move(*page.place(names[1]))
    box = tip.bounding_box()
    assert max(box["x"] + box["width"] - 1000, box["y"] + box["height"] - 700) <= 0
    page.scroll(page.place("a") + 5, -1000)
    expect(tip).to_be_hidden()
    page.tab.mouse.move(*page.place("a"))
    expect(tip).to_have_text("a")
    page.tab.mouse.move(10, 10)
    expect(tip).to_be_hidden()


def test_on_a_phone_the_disk_is_wide_and_fingers_pinch_and_tap(explore, club):
    page = explore(club.explore(), **PHONE)
    assert 2 * page.look("view.scale") > 350
    before, middle = page.places(), page.middle
    page.touch(*([middle - gap, middle + gap] for gap in np.linspace([40, 0], [80, 0], 6)))
    assert_allclose(page.places() - middle, 2 * (before - middle), atol=6)
    page.touch([page.place(2)])
    assert page.chosen == "2"


def test_the_keyboard_alone_searches_moves_zooms_and_chooses(explore, club):
    page = explore(club.explore())
    keys = page.tab.keyboard
    keys.type("/3")
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        keys.press(key)
    assert page.chosen == "33"
    page.settle()
    keys.press("/")
    for key in ("Backspace", "Tab"):
        keys.press(key)
    expect(page.tab.locator("#view")).to_be_focused()
    keys.press("ArrowLeft")
    assert_allclose(page.place(33), page.middle + np.array([40, 0]), atol=1)
    for key in ("+", "Escape"):
        keys.press(key)
    assert (page.look("view.zoom"), page.chosen) == (1.5, None)
    keys.press("Enter")
    assert page.chosen == page.ids[np.linalg.norm(page.places() - page.middle, axis=1).argmin()]


def test_a_lasso_selects_and_its_ids_are_copied_or_downloaded_as_text(explore):
    names = ["=1+1", 'a,"b"', "outside"]
    page = explore(Page(Scene(np.array([[0, 0], [0.1, 0], [1, 1]]), "euclidean", names)))
    corner = page.place("=1+1") + np.array([-9, 9])
    page.tab.get_by_role("button", name="Lasso").click()
    page.drag(corner, *(corner + np.array(step) for step in ([150, 0], [150, -50], [0, -50])))
    expect(page.tab.locator("#selected")).to_have_text("2 selected")
    assert sorted(pd.read_csv(page.downloaded("Download ids"))["id"]) == ["'=1+1", 'a,"b"']
    page.tab.get_by_role("button", name="Copy ids").click()
    page.tab.locator("#search").press("Control+v")
    assert sorted(page.tab.locator("#search").input_value().split()) == ["'=1+1", 'a,"b"']


def test_hundreds_of_classes_and_amounts_have_legends_which_a_saved_picture_keeps(explore):
    classes = as_labels([f"kind {row % 300}" for row in range(3000)], 3000)
    mass = as_labels(np.append(np.linspace(0.5, 9.5, 2999), np.nan), 3000)
    page = explore(Page(cloud(3000, labels=classes, labels_title="kind", columns={"mass": mass})))
    legend = page.tab.locator("#legend")
    expect(legend).to_contain_text("kind: 300 classes")
    assert page.look("new Set(state.colouring.colours).size") > 280
    page.tab.locator("#filter").press_sequentially("299")
    legend.get_by_role("button").click()
    expect(page.tab.locator("#selected")).to_have_text("10 selected")
    page.tab.locator("#column").press("ArrowDown")
    expect(legend).to_contain_text("1 have no value")
    beside = matplotlib.image.imread(page.downloaded("Save picture"), "png")[
        :, int(page.box["width"]) :, :3
    ]
    assert np.abs(beside - matplotlib.colormaps["viridis"](0.0)[:3]).sum(axis=2).min() < 0.02


def test_edges_are_drawn_from_the_start(explore, club):
    def ink(scene):
        picture = matplotlib.image.imread(explore(Page(scene)).downloaded("Save picture"), "png")
        return (picture[..., :3] < 0.97).any(axis=2).sum()

    scene = replace(club.scene(), names=None)
    assert ink(scene) > ink(replace(scene, links=None, weights=scene.degree)) + 3000


def test_the_address_keeps_the_view(explore, club):
    page = explore(club.explore())
    page.search("33\n")
    page.tab.locator("#column").select_option("community")
    page.tab.locator("#legend button").first.click()
    page.settle()
    page.scroll(page.middle + 50, -300)
    page.settle()
    seen = "[state.colouring.column.title, [...state.selection], state.chosen]"
    before, places = page.look(seen), page.places()
    page.tab.reload()
    assert page.look(seen) == before
    assert_allclose(page.places(), places, atol=0.01)


def test_a_run_names_its_page_and_a_map_shows_how_far_to_trust_it(explore, flat_map, tmp_path):
    flat_map.save(tmp_path / "my <b>map")
    saved = Page(cloud(3))
    saved.html = (tmp_path / "my <b>map/embedding.html").read_text()
    page = explore(saved)
    assert page.tab.title() == page.tab.locator("h1").inner_text() == "my <b>map"
    expect(page.tab.locator("#column")).to_contain_text("trust: trustworthiness")


def test_a_sample_says_so_and_keeps_the_rows_own_numbers(explore):
    scene = cloud(200_500)
    page = explore(Page(scene))
    expect(page.tab.locator("#note")).to_contain_text("200,000 of 200,500 points")
    rightmost = page.look("data.ids[data.x.indexOf(data.x.reduce((a, b) => Math.max(a, b)))]")
    assert scene.tangent[int(rightmost), 0] > 4


def test_markup_stays_text_in_a_notebooks_frame(explore, club):
    scene = replace(club.scene(), names=[MARKUP, *range(1, 34)], title=MARKUP, labels_title=MARKUP)
    tab = explore(club.explore()).tab
    tab.goto("about:blank")
    tab.set_content(Page(scene)._repr_html_())
    frame = tab.frame_locator("iframe")
    expect(frame.locator("#legend")).to_contain_text(MARKUP)
    frame.locator("#search").press_sequentially("IMG\n")
    expect(frame.locator("#chosen")).to_contain_text(MARKUP)
    expect(frame.locator("img")).to_have_count(0)
    with tab.expect_download():
        frame.get_by_role("button", name="Save picture").click()
