"""The page in real browsers, against a server that can be made slow or failing.

A browser's tests skip unless both it and its WebDriver server are on the PATH.
"""

import asyncio
import os
import shutil
import socket
import threading
import time
from contextlib import contextmanager

import numpy as np
import pytest
import uvicorn
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.command import Command
from starlette.responses import PlainTextResponse

from dwid_tf import Gallery, to_inkml
from dwid_tf.web.app import create_app

DESKTOP = (1280, 800)
PATIENCE = 20  # seconds

# A control is found as a person finds it: by its label, among those on view.
FIND = """
const [label] = arguments, within = document.querySelector("dialog[open]") ?? document;
const own = (node) => [...node.childNodes].map((child) => child.data ?? "").join("");
const names = (each) => [each.ariaLabel, each.textContent, each.querySelector("b")?.textContent,
                         ...[...(each.labels ?? [])].map(own)];
const found = [...within.querySelectorAll("button, a, input, select, summary")].find((each) =>
  each.checkVisibility() && !each.ariaDisabled && !each.closest("[inert]")
  && names(each).some((name) => name?.trim() === label));
found?.scrollIntoView({ block: "nearest" });
return found;
"""
# WebDriver takes a frame for each point, so whole lines of writing are sent as events instead.
POINTER = """
const box = pad.getBoundingClientRect();
for (const [type, pointerType, pointerId, points] of arguments[0]) {
  const made = ([x, y], more) => new PointerEvent(type, { bubbles: true, pointerType, pointerId,
    clientX: box.x + x, clientY: box.y + y, pressure: 0.25, tiltX: 30, ...more });
  pad.dispatchEvent(made(points.at(-1), { coalescedEvents: points.map((point) => made(point)) }));
}
"""
DROP = """
const dataTransfer = new DataTransfer();
for (const [name, text] of arguments[0]) dataTransfer.items.add(new File([text], name));
dispatchEvent(new DragEvent("drop", { cancelable: true, dataTransfer }));
"""


class Server:
    """The application, behind a switch that holds or breaks requests to chosen routes."""

    def __init__(self):
        self.app, self.broken, self.requests, self._holding = None, {}, [], {}
        self.unanswered = 0

    async def __call__(self, scope, receive, send):
        route = scope["path"].removeprefix("/api/")
        self.requests.append(route)
        self.unanswered += 1
        if held := self._holding.pop(route, None):
            await asyncio.to_thread(held.wait, PATIENCE)
        status = self.broken.get(route)
        try:
            await (PlainTextResponse("", status) if status else self.app)(scope, receive, send)
        finally:
            self.unanswered -= 1

    @contextmanager
    def slow(self, route):
        """Keep the next request to a route waiting. This yields a check that it has arrived."""
        self._holding[route] = release = threading.Event()
        try:
            yield lambda: route not in self._holding
        finally:
            self._holding.pop(route, None)
            release.set()


class Tab:
    """What a user can do on the page, and see there."""

    def __init__(self, driver, url, folder):
        self.driver, self.url, self.folder, self.run = driver, url, folder, driver.execute_script

    def visit(self, view=""):
        self.driver.get(self.url + view)
        self.until(lambda: self.texts("h1"))

    def resize(self, width, height):
        size, window = {"width": width, "height": height}, self.driver.current_window_handle
        self.driver.browsing_context.set_viewport(context=window, viewport=size)

    def until(self, check, told=lambda: ""):
        deadline = time.monotonic() + PATIENCE
        while not (result := check()):
            assert time.monotonic() < deadline, told() or self.texts("#notice, dialog")
            time.sleep(0.04)
        return result

    def texts(self, selector):
        found = "[...document.querySelectorAll(arguments[0])].filter((e) => e.checkVisibility())"
        return self.run(f"return {found}.map((each) => each.value || each.textContent)", selector)

    def sees(self, text, within="#notice"):
        return self.until(
            lambda: next((each for each in self.texts(within) if text in each), None),
            lambda: f"{text!r} is not in {self.texts(within)}; notice {self.texts('#notice')}",
        )

    def lists(self, selector, expected):
        self.until(lambda: self.texts(selector) == expected, lambda: self.texts(selector))

    def control(self, label):
        return self.until(lambda: self.run(FIND, label), lambda: f"there is no {label!r}")

    def press(self, label):
        try:
            self.control(label).click()
        except StaleElementReferenceException:  # its list was drawn again just then
            self.press(label)

    def fill(self, label, text):
        self.run("arguments[0].focus(); arguments[0].select()", field := self.control(label))
        field.send_keys(Keys.BACKSPACE, text)

    def keys(self, *keys):
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def box(self, selector="#pad"):
        script = "return document.querySelector(arguments[0]).getBoundingClientRect().toJSON()"
        return self.run(script, selector)

    @property
    def strokes(self):
        return int(self.run("return pad.ariaLabel").split()[-2].replace(",", ""))

    def pointer(self, *events):
        """Each event is its type, the kind and id of its pointer, and its points on the pad."""
        self.run(POINTER, events)

    def write(self, ink, kind="pen"):
        box, events = self.box(), []
        scale = min(*((box["width"] - 40, box["height"] - 40) / np.ptp(ink.xy, axis=0)), 3)
        for stroke in ink.strokes:
            points = ((stroke - ink.xy.min(axis=0)) * scale + 20).tolist()
            moves = [("pointermove", kind, 7, points[1:])] if points[1:] else []
            events += [("pointerdown", kind, 7, points[:1]), *moves]
            events.append(("pointerup", kind, 7, points[-1:]))
        self.pointer(*events)

    def drag(self, kind, points, selector="#pad"):
        """One stroke through the browser's own input, from the corner of an element."""
        box = self.box(selector)
        moves = [
            {"type": "pointerMove", "x": int(box["x"] + x), "y": int(box["y"] + y), "duration": 0}
            for x, y in points
        ]
        down, up = ({"type": name, "button": 0} for name in ("pointerDown", "pointerUp"))
        source = {"type": "pointer", "id": kind, "parameters": {"pointerType": kind}}
        actions = [moves[0], down, *moves[1:], up]
        self.driver.execute(Command.W3C_ACTIONS, {"actions": [source | {"actions": actions}]})

    def file(self, name, content):
        (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else to_inkml(content))
        return path

    def choose(self, *paths, chooser="file"):
        self.driver.find_element(By.ID, chooser).send_keys("\n".join(map(str, paths)))

    def open(self, name, content):
        self.choose(self.file(name, content))
        self.sees(f"Opened {name}")

    def drop(self, files):
        self.run(DROP, [(name, content.decode()) for name, content in files.items()])

    def download(self, label):
        self.press(label)
        whole = (".inkml", ".html", ".csv")

        def arrived():
            paths = list(self.driver.downloads.iterdir())
            return (
                len(paths) == 1 and paths[0].suffix in whole and paths[0].stat().st_size and paths
            )

        (path,) = self.until(arrived)
        return path.rename(self.folder / path.name)


def _found(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"needs {names[0]}")


def _chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = _found("chromium", "chromium-browser", "google-chrome")
    for flag in ("--headless", "--disable-gpu", "--disable-component-update"):
        options.add_argument(flag)
    options.add_argument("--force-prefers-reduced-motion")  # animations are costly without a GPU
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium refuses to run as root otherwise
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    return webdriver.Chrome, options, webdriver.ChromeService(_found("chromedriver"))


def _firefox(downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = _found("firefox", "firefox-esr")
    options.add_argument("--headless")
    options.set_preference("ui.prefersReducedMotion", 1)
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    return webdriver.Firefox, options, webdriver.FirefoxService(_found("geckodriver"))


@pytest.fixture(scope="session", params=[_chromium, _firefox], ids=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    start, options, service = request.param(downloads)
    options.enable_bidi, options.unhandled_prompt_behavior = True, "accept"
    with start(options, service) as driver:
        driver.downloads, driver.errors = downloads, []
        driver.script.add_javascript_error_handler(lambda entry: driver.errors.append(entry.text))
        yield driver


@pytest.fixture(scope="session")
def running():
    server = Server()
    runner = uvicorn.Server(uvicorn.Config(server, log_level="error", lifespan="off"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server.url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        (thread := threading.Thread(target=runner.run, args=([listener],))).start()
        yield server
        runner.should_exit = True
        thread.join()


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    return create_app(Gallery(tmp_path_factory.mktemp("app") / "unused.db"))


@pytest.fixture
def gallery(tmp_path):
    return Gallery(tmp_path / "people.db")


@pytest.fixture
def server(running, app, gallery):
    app.state.gallery = gallery
    running.app, running.broken, running.requests = app, {}, []
    return running


@pytest.fixture
def tab(browser, server, tmp_path):
    """A blank tab with nothing stored. The page must raise no error in it."""
    tab = Tab(browser, server.url, tmp_path)
    tab.resize(*DESKTOP)
    yield tab
    # The page would keep its ink as it is left.
    browser.execute_script("sessionStorage.clear(); Storage.prototype.setItem = () => {}")
    browser.get("about:blank")
    errors, browser.errors[:] = list(browser.errors), []
    assert not errors


@pytest.fixture
def ann_and_ben(gallery, write):
    """The gallery, with synthetic hands 0 and 1 enrolled."""
    gallery.enroll("Ann", write(0))
    gallery.enroll("Ben", write(1))
    return gallery
