"""A page with the assistant in it, as its user sees it."""

import json
from functools import cache

from playwright.sync_api import expect

from tests.browser.site import WIDGET
from tests.harness import eventually

REPORT_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) =>
  reportError(new Error(`${event.violatedDirective} blocked ${event.blockedURI}`)));
"""


@cache
def axe_source():
    return (WIDGET / "node_modules/axe-core/axe.min.js").read_text()


class Tab:
    """`errors` holds uncaught errors and policy violations; `complaints`, Samovar's own lines."""

    def __init__(self, page):
        self.page = page
        self.errors, self.complaints, self.requests, self.sockets = [], [], [], []
        page.add_init_script(REPORT_VIOLATIONS)
        page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        page.on("console", self._note)
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("websocket", lambda socket: self.sockets.append(socket.url))
        self.box = page.get_by_role("textbox", name="Message", exact=True)
        self.launcher = page.locator(".launcher")
        self.log = page.get_by_role("log")
        self.turns = page.locator(".turns > .turn")
        self.messages = self.turns.locator("> .said [data-part=message]")
        self.replies = self.parts("text")

    def _note(self, message):
        if message.text.startswith("Samovar:"):
            self.complaints.append(message.text)

    def parts(self, kind):
        """The conversation's own parts of this type, and not those inside an opened task."""
        return self.turns.locator(f"> .reply > [data-part={kind}]")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def open(self):
        self.launcher.click()
        expect(self.page.locator(".greeting, [role=log]")).to_be_attached()
        return self

    def open_menu(self):
        """Give the menu's rows."""
        self.page.get_by_title("Conversations").click()
        return self.page.get_by_role("listitem")

    def send(self, text):
        self.box.fill(text)
        self.box.press("Enter")

    def ask(self, text):
        """Send a message, and wait for its turn to succeed."""
        before = self.turns.count()
        self.send(text)
        expect(self.turns.nth(before)).to_have_attribute("data-status", "succeeded")

    def expect_status(self, status):
        expect(self.turns.last).to_have_attribute("data-status", status)

    def still_answers(self):
        self.send("hello")
        expect(self.replies.last).to_have_text("You said: hello")
        self.expect_status("succeeded")

    def until(self, condition):
        """Wait for a Python condition, or a JavaScript expression, while the page goes on."""

        def holds():
            if isinstance(condition, str):
                return self.page.evaluate(condition)
            self.page.evaluate("0")
            return condition()

        return eventually(holds, str(condition))

    def storage(self):
        return self.page.evaluate("JSON.stringify({ ...localStorage })")

    def accessibility_faults(self):
        self.until(
            "!document.querySelector('samovar-assistant').shadowRoot.getAnimations()"
            ".some((each) => each.effect.getTiming().iterations === 1)"
        )
        if not self.page.evaluate("!!window.axe"):
            self.page.evaluate(axe_source())
        found = self.page.evaluate("axe.run(document, { preload: false })")["violations"]
        return [
            f"{fault['id']}: {json.dumps(node['target'])} {node['failureSummary']}"
            for fault in found
            for node in fault["nodes"]
        ]
