"""Drives a Boundary Lab page as a user would."""

import shutil
from copy import copy
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PROJECTOR, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 800}

expect.set_options(timeout=20_000)


def launch(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


class Lab:
    """One tab. `problems` gathers console errors, and requests to any other host."""

    def __init__(self, page, base=""):
        self.page, self.base, self.problems = page, base, []
        self.root = page
        page.on("pageerror", lambda error: self.problems.append(error.stack or str(error)))
        page.on("console", lambda message: message.type == "error" and self.problems.append(message.text))
        page.on("request", self._check_host)

    def _check_host(self, request):
        if request.url.startswith("http") and not urlsplit(request.url).hostname.endswith(("localhost", "127.0.0.1")):
            self.problems.append(f"request to {request.url}")

    def open(self, where=""):
        """`where` is a query, or a whole URL."""
        self.page.goto(where if "://" in where[:8] else f"{self.base}/app?{where}")
        return self.settle()

    def settle(self):
        """Waits until no request is under way, and the axes are drawn."""
        calm = ".lab[data-waiting='0']:not([data-line=opening], :has(.frame[aria-busy=true])):has(#stage > *)"
        expect(self.root.locator(calm)).to_be_attached(timeout=60_000)
        return self

    def component(self, number):
        """The same tab, seen through one of its Panel components."""
        part = copy(self)
        part.root = self.page.locator(".bk-panel-models-esm-ReactiveESM").nth(number)
        return part

    def frame(self, number):
        """The same tab, seen through one of its embeds."""
        part = copy(self)
        part.root = self.page.locator("iframe").nth(number).content_frame
        return part

    def slider(self, name=None):
        return self.root.get_by_role("slider", name=name, exact=True).first

    def press(self, *keys, slider=None):
        for key in keys:
            self.slider(slider).press(key)
        return self

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True).first

    def click(self, name):
        self.button(name).click()
        return self.settle()

    def set(self, name, value):
        """Through the setting's own control, wherever that is."""
        control = self.root.locator(f"[name='{name}']").first
        if not control.is_visible():
            self.click("Settings")
        if control.evaluate("control => control.tagName") == "SELECT":
            control.select_option(str(value))
        else:
            control.fill(str(value))
            control.press("Enter")
        return self.settle()

    def go_to(self, view):
        link = self.page.locator(f"nav a[data-view={view}]")
        if not link.is_visible():
            self.page.locator("nav summary").click()
        link.click()
        return self.settle()

    def area(self, name):
        return self.root.locator(f"[data-area={name}]")

    @property
    def sentence(self):
        return self.root.locator("#sentence")

    @property
    def messages(self):
        return self.root.locator("#messages")

    @property
    def address(self):
        """The settings in the address bar, once it has caught up."""
        self.page.wait_for_function("() => !document.querySelector('[data-address-behind]')")
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    def saved(self, button):
        with self.page.expect_download() as download:
            self.button(button).click()
        return download.value

    def pixels(self, area=None):
        """What is painted on the canvases, to compare."""
        canvases = (self.area(area) if area else self.root).locator("canvas")
        return canvases.evaluate_all("canvases => canvases.map(canvas => canvas.toDataURL())")

    def spot(self, u, v, area="plane"):
        """The place on the canvas at shares u and v of a plot's frame, v upward."""
        left, top, width, height = map(float, self.area(area).locator("canvas").get_attribute("data-frame").split())
        return {"x": left + u * width, "y": top + (1 - v) * height}

    def click_at(self, u, v, area="plane"):
        self.area(area).locator("canvas").click(position=self.spot(u, v, area))
        return self.settle()

    def hover_at(self, u, v, area="plane"):
        self.area(area).locator("canvas").hover(position=self.spot(u, v, area))
        return self

    def drag(self, start, end, area="plane"):
        self.hover_at(*start, area).page.mouse.down()
        self.hover_at(*end, area).page.mouse.up()
        return self.settle()

    def color_at(self, u, v, area="plane"):
        """Red, green, blue and alpha."""
        read = "(canvas, {x, y}) => [...canvas.getContext('2d').getImageData(x, y, 1, 1).data]"
        return self.area(area).locator("canvas").evaluate(read, self.spot(u, v, area))
