"""Headless Chromium, driven over its DevTools pipe with real keys, downloads and printing."""

import json
import os
import subprocess
from base64 import b64decode

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--window-size=1280,900",
    "--remote-debugging-pipe",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]
A4_WIDTH = 703  # pixels between margins of 12 mm
KEYS = {"Tab": (9, ""), "Enter": (13, "\r"), " ": (32, " "), "PageDown": (34, "")}


class Chromium:
    def __init__(self, program, folder):
        self.downloads, self.events, self.session, self.count, self.unread = folder, [], {}, 0, b""
        # Chromium reads descriptor 3 and writes 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", program, *FLAGS]
        self.process = subprocess.Popen(
            [*command, f"--user-data-dir={folder / 'profile'}"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **tab, flatten=True)
        self.call(
            "Browser.setDownloadBehavior",
            behavior="allowAndName",
            downloadPath=str(folder),
            eventsEnabled=True,
        )
        for domain in ("Page", "Log", "Runtime"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self):
        self.process.communicate(b'{"id": 0, "method": "Browser.close"}\0')

    def call(self, method, **params):
        self.count += 1
        message = {"id": self.count, "method": method, "params": params} | self.session
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        return self.wait(lambda answer: answer.get("id") == self.count)["result"]

    def wait(self, wanted):
        """The first message that is wanted, whether it has come already or not."""
        while not (found := next(filter(wanted, self.events), None)):
            piece = self.process.stdout.read1()
            assert piece, "Chromium has stopped"
            *messages, self.unread = (self.unread + piece).split(b"\0")
            self.events += map(json.loads, messages)
        self.events.remove(found)
        assert "error" not in found, found
        return found

    def open(self, page, anchor=""):
        for address in ("about:blank", page.as_uri() + anchor):
            self.events.clear()
            self.call("Page.navigate", url=address)
            self.wait(lambda event: event.get("method") == "Page.loadEventFired")

    def run(self, script):
        answer = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True, userGesture=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def complaints(self):
        kinds = ("Log.entryAdded", "Runtime.exceptionThrown", "Runtime.consoleAPICalled")
        return [event["params"] for event in self.events if event.get("method") in kinds]

    def press(self, key):
        code, text = KEYS[key]
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code, text=text)

    def type(self, selector, text):
        self.run(f"document.querySelector({json.dumps(selector)}).focus(); document.activeElement.select()")
        self.call("Input.insertText", text=text)

    def download(self, selector):
        self.run(f"document.querySelector({json.dumps(selector)}).click()")
        guid = self.wait(lambda event: event.get("method") == "Browser.downloadWillBegin")["params"]["guid"]
        self.wait(
            lambda event: {"guid": guid, "state": "completed"}.items() <= event.get("params", {}).items()
        )
        return (self.downloads / guid).read_bytes()

    def pdf(self):
        return b64decode(self.call("Page.printToPDF", preferCSSPageSize=True)["data"])

    def screenshot(self, **options):
        return b64decode(self.call("Page.captureScreenshot", **options)["data"])

    def beyond_a4(self):
        """The text of whatever would run over the right edge of the paper, or be cut by its own box."""
        self.call("Emulation.setEmulatedMedia", media="print")
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=A4_WIDTH,
            height=1030,
            deviceScaleFactor=1,
            mobile=False,
        )
        found = self.run(
            """document.querySelectorAll(".bulky").forEach((fold) => (fold.open = true));
            [...document.querySelectorAll("table, pre, img, svg, p, h1, .card")]
              .filter((each) => each.getBoundingClientRect().right > innerWidth + 1
                || each.scrollWidth > each.clientWidth + 1)
              .map((each) => each.textContent.slice(0, 80) || each.alt)"""
        )
        self.call("Emulation.setEmulatedMedia", media="")
        self.call("Emulation.clearDeviceMetricsOverride")
        return found
