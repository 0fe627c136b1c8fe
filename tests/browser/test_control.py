"""Content is inert, and the user keeps control."""

import pytest
from playwright.sync_api import expect

from tests.fakes.provider import Gate, calls, says

PARAGRAPHS = "".join(f"Paragraph {number}.\n\n" for number in range(60))
DISTANCE_FROM_END = "(log) => log.scrollHeight - log.clientHeight - log.scrollTop"
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


@pytest.mark.parametrize("event", [{"isComposing": True}, {"keyCode": 229}])
def test_enter_that_confirms_an_input_method_sends_nothing(tab, event):
    tab.box.fill("お茶")
    tab.box.dispatch_event("keydown", {"key": "Enter", **event})
    tab.box.press("Shift+Enter")
    expect(tab.box).to_have_value("お茶\n")
    tab.still_answers()
    expect(tab.messages).to_have_text(["hello"])


def test_scrolling_up_holds_the_place_and_following_resumes_at_the_end(tab, provider):
    first, second = Gate(), Gate()
    provider.script(
        "fake",
        says(PARAGRAPHS)
        + first
        + says(f"{PARAGRAPHS}Middle. ")
        + second
        + says(f"{PARAGRAPHS}End."),
    )
    tab.send("Go on")
    expect(tab.page.get_by_text("Paragraph 59.")).to_be_in_viewport()
    tab.log.evaluate("(log) => { log.scrollTop = 100 }")
    first.release()
    expect(tab.replies).to_contain_text("Middle.")
    tab.page.evaluate(TWO_FRAMES)
    assert tab.log.evaluate("(log) => log.scrollTop") == 100

    tab.button("Jump to the latest message").click()
    second.release()
    expect(tab.replies).to_contain_text("End.")
    tab.expect_status("succeeded")
    tab.until(lambda: tab.log.evaluate(DISTANCE_FROM_END) < 2)


def test_a_selection_in_the_sentence_being_written_stays(tab, provider):
    gate = Gate()
    provider.script("fake", says("Selected words ") + gate + says(f"go on.\n\n{PARAGRAPHS}"))
    tab.send("Go on")
    expect(tab.replies).to_have_text("Selected words")
    tab.replies.dblclick(position={"x": 20, "y": 10})
    gate.release()
    tab.expect_status("succeeded")
    expect(tab.replies).to_contain_text("Paragraph 59.")
    tab.page.evaluate(TWO_FRAMES)
    assert tab.page.evaluate("getSelection().toString()") == "Selected"
    assert tab.log.evaluate("(log) => log.scrollTop") == 0


def test_a_long_code_block_keeps_a_selection_as_it_grows_and_is_copied_whole(
    publish, provider, visit
):
    lines = [f"Selected line {number}\n" for number in range(130)]
    gate = Gate()
    start, rest = "".join(lines[:3]), "".join(lines[3:])
    publish()
    provider.script("fake", says(f"```text\n{start}") + gate + says(f"{rest}```\n\nEnd."))
    tab = visit(permissions=["clipboard-read", "clipboard-write"]).open()
    tab.send("Go on")
    code = tab.replies.locator("pre")
    expect(code).to_contain_text("line 2")
    code.dblclick(position={"x": 30, "y": 10})
    gate.release()
    expect(tab.replies).to_contain_text("End.")

    assert tab.page.evaluate("getSelection().toString()") == "Selected"
    written = (start + rest).rstrip()
    assert code.text_content() == written
    tab.button("Copy code").click()
    tab.until(f"navigator.clipboard.readText().then((text) => text === {written!r})")


def test_a_reply_streams_on_a_page_with_its_own_scheduler(publish, provider, visit):
    publish()
    provider.script("fake", PARAGRAPHS)
    tab = visit(prepare=lambda page: page.add_init_script("window.scheduler = {}")).open()
    tab.ask("Go on")
    expect(tab.page.get_by_text("Paragraph 59.")).to_be_in_viewport()
    tab.still_answers()


def test_a_cell_that_turns_from_plain_text_to_marked_text_shows_it_once(tab, provider):
    gate, start = Gate(), "| Tea | Note |\n| --- | --- |\n| Sencha &amp; co | grassy "
    provider.script("fake", says(start) + gate + says("and **sweet** `4g` |\n| Assam | malty |"))
    tab.send("Go on")
    cells = tab.replies.locator("td")
    expect(cells).to_have_text(["Sencha & co", "grassy"])
    gate.release()
    expect(cells).to_have_text(["Sencha & co", "grassy and sweet 4g", "Assam", "malty"])
    expect(cells.locator("strong")).to_have_text("sweet")


def test_no_text_runs_or_loads_anything_even_with_no_policy(publish, provider, site, visit):
    hostile = (
        f'<img src="{site.url}/leak" onerror="window.ran = true">'
        "<script>window.ran = true</script>\n\n"
        f"![secret]({site.url}/leak.png) [run](javascript:window.ran=true) "
        f"[again](&#106;avascript:window.ran=true) <a href='{site.url}/leak'>raw</a> "
        "[fine](https://tea.example/)"
    )
    publish()
    provider.script("fake", hostile)
    site.policy = ""
    tab = visit().open()
    tab.ask(hostile)
    expect(tab.replies).to_contain_text("fine")
    expect(tab.replies).to_contain_text("<script>window.ran = true</script>")
    expect(tab.log.locator("img, script")).to_have_count(0)
    links = tab.log.get_by_role("link")
    expect(links).to_have_text(["secret", "fine"])
    expect(links.last).to_have_attribute("rel", "noopener noreferrer nofollow")
    assert tab.page.evaluate("window.ran") is None
    assert not [path for path in site.requests if "leak" in path]


def test_what_tools_and_cards_show_stays_text(publish, provider, endpoint, site, visit):
    hostile = f"<img src='{site.url}/leak' onerror='window.ran = true'> ![x]({site.url}/leak.png)"
    publish(actions=[endpoint.action("look", {"found": hostile}, policy="ask")])
    questions = [{"question": hostile, "options": [hostile, "No"]}]
    provider.script("fake", calls("look", at=hostile), calls("ask_user", questions=questions))
    site.policy = ""
    tab = visit().open()
    tab.send("Look")
    expect(tab.parts("approval")).to_contain_text(hostile)
    tab.button("Approve").click()
    expect(tab.page.get_by_role("radio", name=hostile)).to_be_visible()
    tab.parts("tool").get_by_role("button").first.click()
    expect(tab.parts("tool")).to_contain_text(f'"found": "{hostile}"')

    expect(tab.log.locator("img")).to_have_count(0)
    assert tab.page.evaluate("window.ran") is None
    assert not [path for path in site.requests if "leak" in path]


def test_the_start_of_a_long_reply_is_skipped_but_keeps_its_height(tab, provider):
    provider.script("fake", PARAGRAPHS * 12 + "End.")
    tab.send("Go on")
    expect(tab.page.get_by_text("End.")).to_be_in_viewport()
    tab.expect_status("succeeded")
    expect(tab.replies.locator(".blocks").first).to_have_css("content-visibility", "auto")
    height = tab.log.evaluate("(log) => log.scrollHeight")

    tab.log.evaluate("(log) => { log.scrollTop = 0 }")

    expect(tab.page.get_by_text("Paragraph 0.").first).to_be_in_viewport()
    assert tab.log.evaluate("(log) => log.scrollHeight") == height


def test_a_phone_is_filled_and_its_keyboard_leaves_the_box_and_last_message_in_view(
    publish, provider, visit
):
    publish()
    provider.script("fake", f"{PARAGRAPHS}The last line.")
    tab = visit(viewport={"width": 390, "height": 800}, is_mobile=True, has_touch=True).open()
    tab.ask("Go on")
    last_line = tab.page.get_by_text("The last line.")
    expect(last_line).to_be_in_viewport()
    dialog = tab.page.get_by_role("dialog")
    assert dialog.bounding_box() == {"x": 0, "y": 0, "width": 390, "height": 800}
    # Under this size iOS zooms in on a field.
    assert float(tab.box.evaluate("(box) => parseFloat(getComputedStyle(box).fontSize)")) >= 16

    # As on iOS: the page keeps its size, and only the visual viewport shrinks and moves.
    tab.page.evaluate("""() => {
      Object.defineProperties(visualViewport, { height: { value: 420 }, offsetTop: { value: 60 } });
      visualViewport.dispatchEvent(new Event("resize"));
    }""")
    tab.page.evaluate(TWO_FRAMES)
    for each in (tab.box, last_line):
        place = each.bounding_box()
        assert 60 < place["y"] < 60 + 420 - place["height"]
