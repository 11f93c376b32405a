"""A wedding of 120 in the editor, in Chromium: finding and moving families, and losing nothing."""

import pytest
from browser import chromium, command, lab, run_cell  # noqa: F401

import seatwise as sw

nbformat = pytest.importorskip("nbformat")
expect = pytest.importorskip("playwright.sync_api").expect
pytest.importorskip("anywidget")

pytestmark = pytest.mark.system

NAMES = [*(f"Guest {number}" for number in range(117)), "Łucja Żak", "Søren Żak", "Zoë Żak"]
WEDDING = sw.Seating(
    layout={"tables": [{"seats": 6, "count": 21}]},
    guests=[{"name": name, "family": f"Clan {number // 3}"} for number, name in enumerate(NAMES)],
    rules=[sw.Together(by="family", via="table"), sw.Differ(traits="family", weight=1)],
)
SEATS = WEDDING.room.seats
PLAN = dict(zip(SEATS, NAMES, strict=False))
SOURCE = 'import seatwise as sw\nsw.edit(sw.load("wedding.json"), save_to="plan.json")'


@pytest.fixture(scope="module")
def page(lab):  # noqa: F811
    WEDDING.save(lab.folder / "wedding.json")
    page = lab.open(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SOURCE)]))
    page.set_viewport_size({"width": 1200, "height": 760})
    return page


@pytest.fixture
def editor(page, lab):  # noqa: F811
    sw.save_solution(WEDDING, PLAN, lab.folder / "plan.json")
    return opened(page)


@pytest.fixture
def saved(lab):  # noqa: F811
    return lambda: sw.load_solution(WEDDING, lab.folder / "plan.json")


def opened(page):
    editor = run_cell(page, 0).locator(".sw-editor")
    expect(editor).to_contain_text("Started from the plan saved there")
    return editor


def button(editor, label):
    return editor.get_by_role("button", name=label, exact=True)


def seat(editor, number):
    return editor.locator(f'[data-key="seat:{SEATS[number]}"]')


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_family_is_found_carried_across_the_room_and_brought_back(page, editor, saved):
    status, search = editor.get_by_role("status"), editor.get_by_role("searchbox")
    expect(seat(editor, 117)).not_to_be_in_viewport()
    search.press_sequentially("zak lucja")
    expect(seat(editor, 117)).to_be_in_viewport()
    expect(button(editor, "Undo")).to_be_in_viewport()
    search.press("Enter")
    button(editor, "Party").click()
    expect(status).to_contain_text("3 selected")

    page.mouse.move(*centre(seat(editor, 118)))
    page.mouse.down()
    page.mouse.move(*centre(status), steps=3)
    page.wait_for_function("document.querySelector('.sw-scroll').scrollTop === 0")
    page.mouse.move(*centre(seat(editor, 1)))
    page.mouse.up()
    expect(status).to_contain_text("Moved")
    moved = saved()
    assert [moved[s] for s in (*SEATS[:3], *SEATS[117:120])] == [*NAMES[117:], *NAMES[:3]]

    for keys, first in [("Control+z", "Guest 0"), ("Control+Shift+z", "Łucja Żak"), ("Control+z", "Guest 0")]:
        page.keyboard.press(keys)
        expect(seat(editor, 0)).to_have_accessible_name(f"{SEATS[0]}: {first}")
    assert saved() == PLAN


def test_only_a_drop_on_remove_unseats_and_a_long_list_stays_open(page, editor, saved):
    status = editor.get_by_role("status")
    editor.get_by_text("and 68 more").click()
    seat(editor, 0).hover()
    page.mouse.down()
    page.mouse.move(1190, centre(seat(editor, 0))[1], steps=3)
    page.mouse.up()
    expect(status).to_contain_text("nothing has moved")
    seat(editor, 0).click()
    seat(editor, 2).click(modifiers=["Shift"])
    seat(editor, 2).hover()
    page.mouse.down()
    page.mouse.move(*centre(button(editor, "Remove")), steps=3)
    page.mouse.up()
    expect(status).to_have_text("Guest 0 and Guest 2 have no seat now.")
    assert PLAN.keys() - saved().keys() == {SEATS[0], SEATS[2]}
    expect(editor.locator("details > div").last).to_be_visible()


def test_the_work_outlives_the_kernel_and_the_notebook_keeps_a_picture_of_it(page, editor):
    seat(editor, 0).drag_to(seat(editor, 6))
    expect(editor).to_contain_text("Broken")
    seat(editor, 6).press("p")
    pin = f"{SEATS[6]}: Guest 0, pinned"
    expect(button(editor, pin)).to_be_visible()
    still = page.locator(".sw-still")
    expect(still).to_be_hidden()

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    button(editor, "Hint").click()
    expect(editor.get_by_role("status")).to_contain_text("The kernel does not answer")

    command(page, "docmanager:save")
    page.reload()
    expect(page.get_by_text("model not found")).to_be_attached()
    expect(page.get_by_text("model not found")).to_be_hidden()
    expect(still.locator("img")).to_be_visible()
    expect(still).to_contain_text("Broken")
    expect(button(opened(page), pin)).to_be_visible()


def test_a_rule_is_added_to_the_file_and_control_s_saves_the_notebook(page, editor, lab):  # noqa: F811
    seat(editor, 0).click()
    seat(editor, 1).click(modifiers=["Shift"])
    button(editor, "Rule…").click()
    button(editor, "Add").click()
    expect(button(editor, "Undo")).to_be_enabled()
    assert sw.load(lab.folder / "wedding.json").rules[-1] == sw.Apart(who=NAMES[:2], via="table")
    page.keyboard.press("Control+z")
    expect(editor).to_contain_text("Valid")
    assert sw.load(lab.folder / "wedding.json") == WEDDING
    page.wait_for_function("jupyterapp.shell.currentWidget.context.model.dirty")
    page.keyboard.press("Control+s")
    page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
