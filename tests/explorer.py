"""The page in a real browser, driven by real keys, mouse and fingers. Scripts only look."""

import shutil
from functools import cached_property

import numpy as np

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
_LOOK = """async () => {
    const { state, painter } = await import("explorer/app.js");
    const data = await import("explorer/data.js");
    const { view } = state;
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    return %s;
}"""


class Explorer:
    def __init__(self, tab, page, path):
        self.tab = tab
        path.write_text(page.html, encoding="utf-8")
        tab.goto(path.as_uri())
        self.look("null")

    @cached_property
    def ids(self):
        return self.look("data.ids")

    def look(self, expression):
        return self.tab.evaluate(_LOOK % expression)

    def settle(self):
        self.tab.wait_for_timeout(500)  # a glide, and the pause before the address changes

    @property
    def box(self):
        return self.tab.locator("#view").bounding_box()

    def on_page(self, place):
        return np.add(place, [self.box["x"], self.box["y"]], dtype=float)

    def places(self):
        return self.on_page(np.transpose(self.look("[[...view.left], [...view.top]]")))

    def place(self, name):
        return self.places()[self.ids.index(str(name))]

    @property
    def middle(self):
        return self.on_page(self.look("view.middle"))

    @property
    def chosen(self):
        return self.look("data.ids[state.chosen] ?? null")

    @property
    def named(self):
        """Where each name on the map is written."""
        boxes = self.look("painter.names.placed.filter((box) => box.isName)")
        return {self.ids[box["row"]]: self.on_page([box["left"], box["top"]]) for box in boxes}

    def listed(self, title):
        return self.tab.get_by_role("group", name=title).get_by_role("button").all_inner_texts()

    def search(self, text):
        self.tab.locator("#search").click(click_count=3)
        self.tab.keyboard.type(text)
        return self.tab.locator("#matches button").all_inner_texts()

    def drag(self, *places):
        self.tab.mouse.move(*places[0])
        self.tab.mouse.down()
        for place in places[1:]:
            self.tab.mouse.move(*place, steps=4)
        self.tab.mouse.up()

    def scroll(self, place, pixels):
        self.tab.mouse.move(*place)
        self.tab.mouse.wheel(0, pixels)
        self.tab.wait_for_timeout(100)

    def touch(self, *frames):
        """Each frame gives the places of all the fingers."""
        session = self.tab.context.new_cdp_session(self.tab)
        for at, frame in enumerate([*frames, []]):
            kind = "touchEnd" if not len(frame) else "touchMove" if at else "touchStart"
            fingers = [{"x": x, "y": y, "id": one} for one, (x, y) in enumerate(frame)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    def downloaded(self, button):
        with self.tab.expect_download() as download:
            self.tab.get_by_role("button", name=button).click()
        return download.value.path()
