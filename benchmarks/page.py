"""The interactive page at its largest: the time to open it, and of a frame."""

import tempfile
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from playwright.sync_api import sync_playwright

from benchmarks.measuring import row, table, timed
from hypkeras.basics.labels import as_labels
from hypkeras.plots import Page, Scene
from tests.explorer import CHROMIUM, Explorer

COUNT = 200_000
# Reading a pixel back makes the browser finish drawing.
FRAME = """(() => {
    const times = Array.from({ length: 41 }, (_, at) => {
        const began = performance.now();
        view.drag(view.middle, [view.middle[0] + (at % 2 ? 3 : -3), view.middle[1]]);
        painter.paint();
        painter.context.getImageData(0, 0, 1, 1);
        return performance.now() - began;
    });
    return times.sort((a, b) => a - b)[20];
})()"""


def scenes():
    random = np.random.default_rng(0)
    classes = random.integers(20, size=COUNT)
    tangent = 1.5 * random.normal(size=(20, 2))[classes] + 0.3 * random.normal(size=(COUNT, 2))
    ends = random.integers(COUNT, size=(2, 500_000))
    links = sp.csr_array((np.ones(ends.shape[1]), ends), (COUNT, COUNT))
    known = {"names": [f"point {at}" for at in range(COUNT)], "labels": as_labels(classes, COUNT)}
    return {
        "flat map": Scene(tangent, "euclidean", **known),
        "disk, 500,000 edges": Scene(tangent, links=links + links.T, **known),
    }


def frames():
    table("200,000 points", "Pixel density", "Seconds to open", "A frame, ms", "Zoomed in 8x, ms")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        for name, scene in scenes().items():
            for density in (1, 2):
                tab = browser.new_page(device_scale_factor=density)
                page, seconds = timed(Explorer, tab, Page(scene), Path(folder) / "page.html")
                whole = float(page.look(FRAME))
                page.look("view.zoomAt([view.left[0], view.top[0]], 8)")
                row(name, density, seconds, whole, float(page.look(FRAME)))
                tab.close()


PARTS = (frames,)
