"""The player, slides and handouts as people meet them. One file, so one server does."""

import os

import nbformat
import pytest
from playwright.sync_api import expect

from kmeans_lessons.classroom.handouts import write_handouts

from .lab import (
    CHROMIUM,
    PATIENCE,
    Tab,
    chromium,
    command,
    drag,
    jupyterlab,
    run_all,
    set_theme,
    settle,
)

LESSON = "notebooks/02-lloyds-algorithm.ipynb"
MARKUP = "</script><b id=injected>x</b>"
CELLS = [
    """import numpy as np, pandas as pd
from kmeans_lessons.display import Explorer, challenge, player, plot_clusters, slider
X = np.array([[1, 1], [1, 3], [4, 2], [10, 1], [10, 3]])
start = [[0, 2], [5, 2]]
player(X, start)""",
    "player(X)",
    "challenge(X, 2)",
    "player(X, start, movable=[4])",
    f"""def update(X, labels, k):
    raise KeyError({MARKUP!r})
player(pd.DataFrame(X, columns=[{MARKUP!r}, "y"]), start, update=update)""",
    "player(np.random.default_rng(0).random((4000, 2)), [[0.2, 0.5], [0.4, 0.5]])",
    "Explorer(lambda k: plot_clusters(X, alt=f'k is {k}'), k=slider('k', 1, 5, 2))",
]
PLAIN, EMPTY, GAME, MOVABLE, BROKEN, CROWDED, EXPLORER = range(len(CELLS))
expect.set_options(timeout=PATIENCE * 1000 / 3)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No Chromium in $CHROMIUM or PATH.")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with jupyterlab(tmp_path_factory.mktemp("course")) as lab:
        yield lab


@pytest.fixture(scope="module")
def samples(lab, browser):
    """A page of small players, whose right answers can be worked out by hand."""
    tab = lab.run(browser, *CELLS)
    yield tab.page
    leave(tab)


@pytest.fixture(scope="module")
def handout(request, tmp_path_factory):
    return write_handouts([request.config.rootpath / LESSON], tmp_path_factory.mktemp("out"))[0]


def leave(tab):
    tab.page.close()
    assert tab.outside_requests == []
    assert tab.errors == []


def nth_player(page, number):
    player = page.locator(".km-player").nth(number)
    player.scroll_into_view_if_needed()
    return player


def title(player):
    return player.locator(".km-title")


def cost(player):
    return player.locator(".km-cost-now")


def center(player, j):
    return player.get_by_label(f"Centre {j} at")


def pixels(player):
    return player.locator("canvas").evaluate("canvas => canvas.toDataURL()")


def press(player, name):
    player.get_by_role("button", name=name, exact=True).click()
    settle(player.page)


def test_lesson_02_from_first_opening_to_reopening(lab, browser):
    tab = lab.open(browser, LESSON)
    page = tab.page

    # As shipped, nothing has run and the notebook is not trusted: each widget is a picture.
    still = page.get_by_alt_text("the paths of 3 centres")
    still.scroll_into_view_if_needed()
    assert still.evaluate("image => image.naturalWidth") > 600
    for sign_of_trouble in ["model not found", "Loading widget", "Error displaying", "km-player"]:
        expect(page.get_by_text(sign_of_trouble)).to_have_count(0)

    run_all(page)
    player = nth_player(page, 0)
    expect(title(player)).to_have_text("Start")
    grey = pixels(player)
    press(player, "Step")
    expect(title(player)).to_have_text("Assign 1")
    expect(player.locator(".km-cell")).to_have_count(3)
    assigned, first_cost = pixels(player), cost(player).inner_text()
    assert assigned != grey
    drag(center(player, 2), 300, -60)
    expect(cost(player)).not_to_have_text(first_cost)
    assert pixels(player) not in (grey, assigned)

    playground = page.locator(".jp-OutputArea-output:has(.km-player):has(select)")
    playground.get_by_label("Data").select_option("Penguins")
    expect(playground.locator(".km-x")).to_contain_text("flipper")
    press(playground, "Add")
    expect(playground.locator(".widget-readout").first).to_have_text("6")
    assert playground.bounding_box()["height"] < 620  # room for a heading on a 720-pixel slide

    # Saved and reopened with no kernel, it replays.
    command(page, "docmanager:save")
    command(page, "kernelmenu:shutdown")
    leave(tab)
    tab = lab.open(browser, LESSON)
    player = nth_player(tab.page, 0)
    press(player, "Step")
    expect(cost(player)).to_have_text(first_cost)
    expect(player.locator(".km-hint")).to_contain_text("recording")
    expect(tab.page.get_by_text("model not found")).to_have_count(0)
    leave(tab)


def test_play_scrub_and_curve_agree(samples):
    player = nth_player(samples, PLAIN)
    press(player, "Reset")
    press(player, "Play")
    expect(title(player)).to_have_text("Assign 3: converged")
    expect(player.get_by_role("button", name="Play")).to_be_visible()
    expect(cost(player)).to_have_text("10")
    expect(player.locator(".km-trails circle")).not_to_have_count(0)
    player.get_by_role("slider").fill("1")
    expect(cost(player)).to_have_text("57")
    player.locator(".km-curve [data-frame='2']").click()
    expect(title(player)).to_have_text("Update 1")
    expect(player.get_by_role("slider")).to_have_value("2")
    expect(center(player, 1)).to_have_attribute("aria-label", "Centre 1 at (8, 2)")


def test_the_keyboard_does_everything_and_leaves_the_notebook_alone(samples):
    player, keys = nth_player(samples, PLAIN), samples.keyboard
    press(player, "Reset")
    player.locator(".km-plot").focus()
    for key, reached in [("End", "Assign 3"), ("ArrowLeft", "Update 2"), ("Home", "Start")]:
        keys.press(key)
        expect(title(player)).to_contain_text(reached)
    keys.press("Tab")
    expect(center(player, 0)).to_be_focused()
    keys.press("Shift+ArrowRight")
    keys.press("ArrowUp")
    settle(samples)
    expect(center(player, 0)).to_be_focused()
    assert float(cost(player).inner_text()) < 57  # it has moved towards its points
    keys.press("a")  # to JupyterLab, this means "insert a cell above"
    expect(center(player, 2)).to_be_focused()
    keys.press("Delete")
    settle(samples)
    expect(player.locator(".km-handle")).to_have_count(2)
    expect(samples.locator(".jp-Cell")).to_have_count(len(CELLS))


def test_clicks_place_centres_where_the_axes_say(samples):
    player = nth_player(samples, EMPTY)
    expect(player.locator(".km-caption")).to_contain_text("Click")
    plot = player.locator(".km-plot").bounding_box()
    for number in ("2", "8"):
        tick = player.locator(".km-axes text[text-anchor=middle]").get_by_text(number, exact=True)
        samples.mouse.click(plot["x"] + float(tick.get_attribute("x")), plot["y"] + 100)
        settle(samples)
    place = center(player, 1).get_attribute("aria-label").partition("(")[2]
    assert float(place.partition(",")[0]) == pytest.approx(8, abs=0.05)
    player.locator(".km-plot").press("End")
    expect(cost(player)).to_have_text("10")
    center(player, 0).dblclick()
    settle(samples)
    expect(player.locator(".km-handle")).to_have_count(1)
    press(player, "Clear")
    expect(title(player)).to_have_text("Start")


def test_the_challenge_scores_a_drag_and_reveals_its_answer(samples):
    player = nth_player(samples, GAME)
    yours, best = (player.locator(".km-scores b").nth(i) for i in range(2))
    expect(best).to_have_text("10")
    before = float(yours.inner_text())
    drag(center(player, 1), 150, 0)
    assert float(yours.inner_text()) < before
    press(player, "Reveal the answer")
    expect(center(player, 1)).to_have_attribute("aria-label", "Centre 1 at (10, 2)")


def test_dragging_a_point_moves_the_final_centre(samples):
    player = nth_player(samples, MOVABLE)
    expect(cost(player)).to_have_text("10")
    drag(player.get_by_label("Row 4 at"), 0, -60)
    expect(title(player)).to_contain_text("converged")
    assert float(cost(player).inner_text()) > 10
    press(player, "Reset")
    expect(cost(player)).to_have_text("10")


def test_a_mistake_is_shown_as_text(samples):
    player = nth_player(samples, BROKEN)
    expect(player.get_by_role("alert")).to_contain_text(f"update() raised KeyError: '{MARKUP}'")
    expect(player.locator(".km-x")).to_have_text(MARKUP)
    expect(samples.locator("#injected")).to_have_count(0)


def test_many_points_take_their_clusters_colours(samples):
    player = nth_player(samples, CROWDED)
    press(player, "Step")
    colors = player.locator("canvas").evaluate(
        """c => [...new Set(new Uint32Array(
            c.getContext("2d").getImageData(0, 0, c.width, c.height).data.buffer))]"""
    )
    assert set(colors) == {0, 0xFFB27200, 0xFF009FE6}  # nothing, blue and orange, bytes reversed


def test_keys_turn_the_slides_and_widgets_stay_live(samples, request):
    cells, slide = samples.locator(".jp-Cell"), samples.locator(".jp-deck-mod-onscreen")
    press(nth_player(samples, PLAIN), "Reset")
    command(samples, "deck:start")
    request.addfinalizer(lambda: command(samples, "deck:stop"))
    press(slide, "Step")
    expect(title(slide)).to_have_text("Assign 1")
    assert slide.evaluate("e => getComputedStyle(e.querySelector('.cm-line')).fontSize") == "15px"

    box = slide.bounding_box()  # a click beside the widget takes the keys back from it
    samples.mouse.click(box["x"] + box["width"] - 20, box["y"] + box["height"] / 2)
    keys = ["Space", "ArrowRight", "ArrowLeft", "PageDown", "ArrowDown", "Space", "Space", "Space"]
    for key, reached in zip(keys, [1, 2, 1, 2, 3, 4, 5, EXPLORER], strict=True):
        samples.keyboard.press(key)
        expect(cells.nth(reached)).to_contain_class("jp-deck-mod-onscreen")
        expect(slide).to_have_count(1)
    slide.get_by_role("slider").press("ArrowRight")
    expect(slide.get_by_alt_text("k is 3")).to_be_in_viewport(ratio=1)


def test_the_dark_theme_turns_the_ink_light(samples):
    player = nth_player(samples, PLAIN)

    def brightness(part, style):
        color = part.evaluate("(part, style) => getComputedStyle(part)[style]", style)
        return int(color.partition("(")[2].partition(",")[0])

    assert brightness(cost(player), "color") < 60 < 200 < brightness(player, "backgroundColor")
    set_theme(samples, "Dark")
    assert brightness(player, "backgroundColor") < 60 < 200 < brightness(cost(player), "color")


@pytest.mark.parametrize("scripts", [True, False])
def test_a_handout_needs_no_network(browser, handout, request, scripts):
    lesson = request.config.rootpath / LESSON
    tab = Tab(browser.new_page(java_script_enabled=scripts), handout.parent.as_uri())
    page = tab.page
    page.goto(handout.as_uri())
    expect(page.locator("math[display=block]").first).to_be_visible()
    answer = page.get_by_text("✓ Right.").first
    expect(answer).to_be_hidden()
    page.locator("details").filter(has_text="✓ Right.").first.locator("summary").click()
    expect(answer).to_be_visible()
    if scripts:
        players = sum("km-player" in str(cell) for cell in nbformat.read(lesson, 4).cells)
        expect(page.locator(".km-player")).to_have_count(players)
        player = nth_player(page, 0)
        grey = pixels(player)
        press(player, "Step")
        assert pixels(player) != grey
    else:
        expect(page.get_by_alt_text("the paths of 3 centres")).to_be_visible()
    leave(tab)
