"""Keyboards and screen readers."""

import pytest
from playwright.sync_api import expect

from tests.browser.gallery import publish_everything, show_every_part
from tests.fakes.provider import Gate, says

PARTS = ("text", "reasoning", "tool", "approval", "questions", "tasks", "memory", "failure")
# Browsers that have `ariaNotify` are told through it, and the others through a live region.
LISTENERS = {
    "ariaNotify": "Element.prototype.ariaNotify = (text) => heard.push(text)",
    "live region": """
      delete Element.prototype.ariaNotify;
      const regions = "[role=status], [role=alert], [aria-live=polite], [aria-live=assertive]";
      new MutationObserver((changes) => {
        for (const { target } of changes) {
          const region = (target.closest ? target : target.parentElement)?.closest(regions);
          if (region) heard.push(region.textContent);
        }
      }).observe(assistant.shadowRoot, { subtree: true, childList: true, characterData: true })""",
}


def test_axe_finds_nothing_on_any_surface_in_light_or_dark(
    publish, provider, endpoint, site, visit
):
    publish_everything(publish, provider, endpoint)
    site.user = f"reader-{site.server_port}"
    # Tall enough for the whole transcript, since contrast is measured only on what shows.
    site.page(
        script="signIn()",
        css="samovar-assistant { --samovar-height: 3400px }\n[surface=inline] { height: 3400px }",
    )
    tab = visit(viewport={"width": 900, "height": 4400})
    assert tab.accessibility_faults() == []
    tab.open()
    assert tab.accessibility_faults() == []
    show_every_part(tab, provider)

    for surface in ("launcher", "sidebar", "palette", "inline"):
        for theme in ("light", "dark"):
            look = {"surface": surface, "theme": theme}
            tab.page.evaluate("(look) => { Object.assign(assistant, look) }", look)
            expect(tab.page.locator(f".surface.as-{surface}")).to_be_visible()
            for part in PARTS:
                expect(tab.parts(part).first).to_be_in_viewport()
            assert tab.accessibility_faults() == [], (surface, theme)

    # Or their report would begin once the card had parked, and take a later test's script.
    tab.button("Stop all").click()
    expect(tab.parts("tasks")).to_contain_text("1 of 3 done")

    tab.open_menu()
    expect(tab.button("Rename")).to_be_attached()
    assert tab.accessibility_faults() == []


@pytest.mark.parametrize("way", LISTENERS)
def test_a_reply_is_announced_once_when_it_is_whole(tab, provider, way):
    provider.script("fake", says("One ", "**two** ", "three.", pace=0.3))
    tab.page.evaluate(f"() => {{ window.heard = []; {LISTENERS[way]} }}")
    tab.ask("Count")
    tab.still_answers()
    tab.until("heard.length > 1")
    assert tab.page.evaluate("heard") == ["One two three.", "You said: hello"]


@pytest.mark.parametrize("surface", ["launcher", "sidebar", "palette"])
def test_the_focus_goes_to_the_box_and_escape_gives_it_back(publish, site, visit, surface):
    publish()
    site.page(f'surface="{surface}"')
    tab = visit()
    tab.launcher.press("Enter")
    expect(tab.box).to_be_focused()
    tab.page.keyboard.press("Escape")
    expect(tab.box).to_be_hidden()
    expect(tab.launcher).to_be_focused()


def test_the_palette_opens_by_its_shortcut_over_any_field(publish, site, visit):
    publish()
    element = '<samovar-assistant surface="palette" hide-launcher></samovar-assistant>'
    site.page(body=f'<input aria-label="Search">{element}')
    tab = visit()
    search = tab.page.get_by_label("Search")
    search.press("Control+k")
    expect(tab.box).to_be_focused()
    tab.still_answers()
    tab.page.keyboard.press("Control+k")
    expect(search).to_be_focused()


def test_nothing_moves_for_a_user_who_asks_for_that(publish, provider, visit):
    publish()
    provider.script("fake", Gate())
    tab = visit(reduced_motion="reduce").open()
    tab.send("Wait")
    expect(tab.page.get_by_role("img", name="Working on a reply")).to_be_visible()
    assert tab.page.evaluate("assistant.shadowRoot.getAnimations().length") == 0
