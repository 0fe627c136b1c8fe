"""A transcript of over 100 turns keeps elements only for what is near the reader, or in use."""

import pytest
from playwright.sync_api import expect

from tests.fakes.provider import calls
from tests.harness import IDENTITY

TURNS = 130
TOOL_VIEW = "assistant.toolViews = { find(call, container) { container.textContent = 'A map' } }"
HEIGHT = "(log) => log.scrollHeight"
SETTLED = """async () => {
  for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
}"""


@pytest.fixture
def tab(publish, provider, endpoint, site, stack, visit):
    """A reader who has scrolled back to the first turn."""
    publish(identity=IDENTITY, actions=[endpoint.action("find")])
    site.user = f"reader-{site.server_port}"
    site.page(script=f"{TOOL_VIEW}; signIn()")
    writer = stack.visitor(site.user)
    for number in range(TURNS):
        if number == 55:
            provider.script("fake", calls("find"), "Found.")
        writer.ask(f"Number {number}")
    tab = visit(viewport={"width": 1000, "height": 500}).open()
    tab.open_menu().get_by_role("button", name="Number 0").click()
    expect(tab.replies.last).to_be_in_viewport()
    tab.until(lambda: scroll(tab, 0) or said(tab, 0).count())
    scroll(tab, 0)
    return tab


def scroll(tab, share):
    tab.log.evaluate("(log, share) => { log.scrollTop = share * log.scrollHeight }", share)
    tab.page.evaluate(SETTLED)


def said(tab, number):
    return tab.log.get_by_text(f"Number {number}", exact=True)


def test_far_turns_leave_their_room_and_come_back_but_not_those_in_use(tab):
    expect(said(tab, 0)).to_be_in_viewport()
    expect(said(tab, 80)).to_have_count(0)
    expect(tab.page.get_by_text("A map")).to_have_count(1)
    height = tab.log.evaluate(HEIGHT)

    seen = set()
    for tenth in range(9):
        scroll(tab, tenth / 10)
        seen.update(tab.messages.all_text_contents())
        assert tab.log.evaluate(HEIGHT) == height
    assert seen == {f"Number {number}" for number in range(TURNS)}
    expect(said(tab, 0)).to_have_count(0)

    scroll(tab, 0)
    expect(said(tab, 0)).to_be_in_viewport()
    rating = tab.button("Good reply").first
    rating.focus()
    scroll(tab, 0.8)
    expect(said(tab, 20)).to_have_count(0)
    expect(rating).to_be_focused()

    # A selection takes in the turns that it reaches across, and they stay.
    scroll(tab, 0)
    said(tab, 1).dblclick()
    scroll(tab, 0.8)
    expect(said(tab, 20)).to_have_count(0)
    said(tab, 104).click(modifiers=["Shift"])
    expect(said(tab, 20)).to_have_count(1)
    scroll(tab, 0)
    selected = tab.page.evaluate("getSelection().toString()")
    assert [number for number in range(2, 104) if f"Number {number}\n" not in selected] == []

    tab.still_answers()
    expect(tab.turns).to_have_count(61)
