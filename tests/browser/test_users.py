"""Signing in and out, history and memory."""

import json

import pytest
from playwright.sync_api import expect

from tests.fakes.provider import calls
from tests.harness import IDENTITY


@pytest.fixture(autouse=True)
def user(publish, site, request):
    """The stack is shared, so each test has a user of its own."""
    publish(identity=IDENTITY, memory=True)
    site.user = f"{request.node.name}-{site.server_port}"
    site.page(script="signIn()")
    return site.user


def test_history_and_memory_follow_a_user_to_another_browser(provider, visit):
    provider.script("fake", calls("save_memory", fact="Drinks only oolong."), "Noted.")
    here = visit().open()
    here.ask("Remember my tea")
    expect(here.parts("memory")).to_have_text("Saved to memory")

    there = visit().open()
    there.open_menu().get_by_role("button", name="Remember my tea").click()
    expect(there.replies).to_have_text(["Noted."])
    rows = there.open_menu()
    there.button("Memory").click()
    expect(rows).to_have_text(["Drinks only oolong."])
    there.button("Forget").click()
    expect(there.page.get_by_text("Nothing is remembered")).to_be_visible()


def test_conversations_are_renamed_exported_and_deleted(visit):
    tab = visit().open()
    tab.ask("The first")
    tab.button("New conversation").click()
    expect(tab.turns).to_have_count(0)
    tab.ask("The second")
    rows = tab.open_menu()
    expect(rows).to_contain_text(["The second", "The first"])

    rows.last.get_by_role("button", name="Rename").click()
    tab.page.get_by_role("textbox", name="Title").fill("Kept")
    tab.page.keyboard.press("Enter")
    with tab.page.expect_download() as download:
        rows.last.get_by_role("button", name="Export").click()
    assert (
        json.loads(download.value.path().read_text())["turns"][0]["message"]["text"] == "The first"
    )

    rows.first.get_by_role("button", name="Delete").click()
    expect(rows.first).to_contain_text("Delete for good?")
    rows.first.get_by_role("button", name="Delete").click()
    expect(rows).to_have_text(["Keptnow"])
    tab.page.keyboard.press("Escape")
    expect(tab.box).to_be_focused()
    expect(tab.turns).to_have_count(0)
    tab.still_answers()


def test_signing_in_keeps_the_conversation_and_signing_out_clears_every_tab(site, visit, user):
    site.user = None
    tab = visit().open()
    tab.ask("A secret")
    expect(tab.page.get_by_title("Conversations")).to_have_count(0)
    other = visit(beside=tab).open()
    expect(other.messages).to_have_text(["A secret"])

    site.user = user
    tab.page.evaluate("signIn()")
    expect(tab.page.get_by_title("Conversations")).to_have_text("A secret")
    tab.ask("Another")
    expect(other.messages).to_have_text(["A secret", "Another"])
    expect(tab.open_menu()).to_contain_text(["A secret"])
    other.box.fill("Half a secret")
    other.until(lambda: "Half a secret" in tab.storage())

    site.user = None
    tab.page.evaluate("signIn()")
    for each in (tab, other):
        expect(each.page.locator("samovar-assistant")).not_to_contain_text("secret")
        expect(each.box).to_have_value("")
        assert each.storage() == "{}"
    other.still_answers()


def test_a_page_that_loads_signed_out_clears_what_was_saved_without_being_opened(site, visit):
    tab = visit().open()
    tab.ask("A secret")
    tab.button("Close").click()
    site.user = None
    tab.requests.clear()
    tab.page.reload()
    tab.until(lambda: tab.storage() == "{}")
    assert not [url for url in tab.requests if url.endswith("/session")]


def test_a_long_transcript_opens_at_its_end_and_loads_the_rest_on_scrolling(stack, visit, user):
    writer = stack.visitor(user)
    for number in range(85):
        writer.ask(f"Number {number}")
    tab = visit().open()
    tab.open_menu().get_by_role("button", name="Number 0").click()
    expect(tab.replies.last).to_be_in_viewport()
    shown = tab.turns.count()
    assert shown < 60

    oldest = tab.page.get_by_text(f"Number {85 - shown}", exact=True)
    tab.log.evaluate("(log) => { log.scrollTop = 0 }")
    expect(tab.turns).not_to_have_count(shown)
    expect(oldest).to_be_in_viewport()
    tab.until(lambda: tab.log.evaluate("(log) => { log.scrollTop = 0 }") or tab.turns.count() == 85)
    expect(tab.messages).to_have_text([f"Number {number}" for number in range(85)])

    tab.page.locator(".jump").click()
    expect(tab.turns).to_have_count(60)
    expect(tab.replies.last).to_be_in_viewport()
