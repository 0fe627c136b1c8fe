"""The widget's longest task while a 20,000-word reply streams into 1,000 turns, on a slowed CPU.

Tasks are timed by the clock, so other work on the machine counts against the budget.
"""

import json
import os
import shutil
from contextlib import closing
from math import ceil

from playwright.sync_api import expect, sync_playwright

from bench.budgets import LONGEST_TASK_MS
from bench.render_server import CONVERSATION, TURNS, Replay, serving

SLOWDOWN = 4
WORDS = 20_000
PATIENCE_MS = 300_000
END = "That is all."

SENTENCE = "The kettle sings, and **we pour** its water over leaves that `steep` as day begins. "
CODE = "const cups = guests * rounds + spare;\n"
TABLE_HEAD, ROW = "| Tea | Note |\n| --- | --- |\n", "| Russian Caravan | smoky and a bit sweet |\n"
SECTION = (
    f"## Brewing\n\n{SENTENCE * 5}\n\n- {SENTENCE}\n- [A link](https://tea.example/)\n\n"
    f"{TABLE_HEAD}{ROW * 3}\n```js\n{CODE * 4}```\n\n> {SENTENCE}\n\n"
)
# A shape is what opens the reply, what is repeated, and what closes it. All but the first are one
# block of Markdown, which is the hardest to draw in pieces.
SHAPES = {
    "mixed": ("", SECTION, ""),
    "paragraph": ("", SENTENCE, ""),
    "list": ("", f"- {SENTENCE}\n", ""),
    "code": ("```js\n", CODE, "```"),
    "table": (TABLE_HEAD, ROW, ""),
}
SAVED = json.dumps({"format": 1, "conversation": CONVERSATION, "exists": True})
SHOW_EVERY_TURN = """async (log, turns) => {
  const drawn = new Set();
  while (drawn.size < turns) {
    log.scrollTop = 0;
    await new Promise((done) => setTimeout(done, 50));
    for (const message of log.querySelectorAll("[data-part=message]")) {
      drawn.add(message.textContent);
    }
  }
}"""
# What the machine's own noise does to a page that only appends plain text and scrolls.
FLOOR_PAGE = '<div style="width: 400px; height: 600px; overflow: auto; contain: strict"></div>'
APPEND_AND_SCROLL = """async (box, [sentence, count]) => {
  for (let step = 0; step < count; step++) {
    if (step % 6 === 0) box.append(document.createElement("p"));
    if (box.children.length > 20) box.firstChild.remove();
    box.lastChild.append(sentence);
    box.scrollTop = box.scrollHeight;
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  }
}"""


def reply(shape):
    opening, unit, closing = SHAPES[shape]
    words = sum(any(map(str.isalpha, word)) for word in unit.split())
    return f"{opening}{unit * ceil(WORDS / words)}{closing}\n\n{END}"


def main_thread_tasks(trace):
    events = json.loads(trace)["traceEvents"]
    threads = {
        (event["pid"], event["tid"])
        for event in events
        if event["name"] == "thread_name" and event["args"]["name"] == "CrRendererMain"
    }
    return [
        event
        for event in events
        if (event["pid"], event["tid"]) in threads
        and event["name"] == "ThreadControllerImpl::RunTask"
        and "dur" in event
    ]


def slow_down_and_trace(browser, page):
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    browser.start_tracing(page=page, categories=["toplevel", "__metadata"])


def measure_floor(browser):
    with closing(browser.new_page()) as page:
        page.set_content(FLOOR_PAGE)
        box = page.locator("div").element_handle()
        # The first text loads its font, which the widget's page has done before it is timed.
        box.evaluate(APPEND_AND_SCROLL, [SENTENCE, 1])
        slow_down_and_trace(browser, page)
        box.evaluate(APPEND_AND_SCROLL, [SENTENCE, WORDS // len(SENTENCE.split())])
        return main_thread_tasks(browser.stop_tracing())


def measure(browser, shape):
    replay = Replay(reply(shape))
    with serving(replay) as url, closing(browser.new_page()) as page:
        page.add_init_script(f"localStorage.setItem('samovar:{url}#', '{SAVED}')")
        page.goto(url)
        # The widget draws only the newest turns, unless a reader has just been back to the first.
        page.get_by_role("log").evaluate(SHOW_EVERY_TURN, TURNS)
        page.locator(".jump").click()
        expect(page.locator(".turn").last).to_be_in_viewport()
        # Playwright's first wait compiles its own script in the page, which is a long task.
        page.wait_for_function("true")
        # Not one that asks the page: that would be a task too.
        page.wait_for_timeout(1000)

        slow_down_and_trace(browser, page)
        replay.begin.set()
        assert replay.fetched.wait(PATIENCE_MS / 1000), "the widget never read the stored reply"
        wait_for_end(page)
        tasks = main_thread_tasks(browser.stop_tracing())

        expect(page.get_by_text(END)).to_be_in_viewport()
        expect(page.locator(".turn").last).to_have_attribute("data-status", "succeeded")
    return tasks


def wait_for_end(page):
    """Follows last children only, where a locator would search the page and be the longest task."""
    page.wait_for_function(
        """(end) => {
          window.newest ??= [...document.querySelector("samovar-assistant").shadowRoot
            .querySelectorAll(".turn")].at(-1).querySelector("[data-part=text]");
          const walker = document.createTreeWalker(newest, NodeFilter.SHOW_TEXT);
          return walker.lastChild()?.data.endsWith(end);
        }""",
        arg=END,
        polling=500,
        timeout=PATIENCE_MS,
    )
    page.wait_for_timeout(1000)


def longest_tasks(shapes):
    results = {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for shape in ["floor", *shapes]:
            tasks = measure_floor(browser) if shape == "floor" else measure(browser, shape)
            by_clock = [task["dur"] / 1000 for task in tasks]
            starts = [task["ts"] / 1e6 for task in tasks]
            results[shape] = {
                "tasks": len(by_clock),
                "over_budget": sum(ms > LONGEST_TASK_MS for ms in by_clock),
                "longest_ms": round(max(by_clock), 1),
                # A slow device draws less at a time, and so ends after the 20 seconds of posts.
                "seconds": round(max(starts) - min(starts)),
                "load": round(os.getloadavg()[0], 1),
            }
    return results
