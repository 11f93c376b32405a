"""`seatwise edit` as a user meets it, in Chromium. SEATWISE_SCREENSHOTS may name a folder for pictures."""

import io
import itertools
import os
from contextlib import ExitStack
from pathlib import Path

import pytest
from browser import PATIENCE, chromium  # noqa: F401
from served import serving

import seatwise as sw
from seatwise.cli import main
from seatwise.models.readers.sheets.writing import sheet_bytes

expect = pytest.importorskip("playwright.sync_api").expect
pytest.importorskip("flask")

pytestmark = pytest.mark.system

HTML = "<img src=x onerror=window.ran=1>"
FIRST = ["Ada", "Bruno", "Chiara", "Dmitri", "Elif", "Femi", "Greta", "Hiro", "Imani", "Łucja"]
LAST = ["Birch", "Okafor", "Lindqvist", "Tanaka", "Moreau"]
LAPTOP, TABLET = {"width": 1280, "height": 800}, {"width": 768, "height": 1024}


@pytest.fixture
def opened(chromium, tmp_path):  # noqa: F811
    """Opens a page on a file of the test's folder, or on a starter. Each may ask only its own server."""
    faults, servers = [], {}

    def open_page(name, viewport=LAPTOP, **options):
        if not (tmp_path / name).exists():
            main(["new", Path(name).stem, "--output", str(tmp_path / name)])
        if name not in servers:
            servers[name] = stack.enter_context(serving(tmp_path, name, "plan.json"))
        address = servers[name].address
        page = stack.enter_context(chromium.new_context(viewport=viewport, **options)).new_page()
        page.set_default_timeout(1000 * PATIENCE)
        page.on("pageerror", faults.append)
        own = address.partition("?")[0], "data:", "blob:"
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.goto(address)
        page.server = servers[name]
        return page

    with ExitStack() as stack:
        yield open_page
    assert not faults


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def spot(page, key):
    return page.locator(f'[data-key="{key}"]')


def solve(page):
    button(page, "Solve the rest").click()
    expect(page.locator(".sw-heading")).to_contain_text("Valid")


def photograph(page, name):
    folder = os.environ.get("SEATWISE_SCREENSHOTS")
    return page.screenshot(path=folder and Path(folder, f"{name}.png"))


def test_a_sheet_of_replies_becomes_a_printed_floor_plan(opened, tmp_path):
    names = [HTML, *map(" ".join, itertools.product(FIRST, LAST))]
    rows = [
        (name, "no" if n % 9 == 8 else "yes", f"Kim {name[::-1].title()}" * (n % 20 == 5))
        for n, name in enumerate(names)
    ]
    (tmp_path / "guests.xlsx").write_bytes(sheet_bytes([("Name", "Coming?", "Plus one"), *rows], "guests.xlsx"))
    page = opened("guests.xlsx")
    button(page, "Those who said yes").wait_for()
    photograph(page, "doubts")
    button(page, "Those who said yes").click()
    button(page, "Yes, seat them too").click()
    button(page, "7 round tables of 8").wait_for()
    photograph(page, "tables")
    button(page, "7 round tables of 8").click()
    solve(page)
    photograph(page, "solved")

    button(page, "Print…").click()
    preview = page.frame_locator("iframe")
    expect(preview.locator("svg").first).to_contain_text("T7")
    expect(preview.locator("body")).to_contain_text("Ada Okafor")
    photograph(page, "printing")
    page.evaluate("document.querySelector('iframe').contentWindow.print = () => { window.printed = 1 }; 0")
    button(page, "Print").click()
    button(page, "List of names").click()
    expect(preview.locator("body")).to_contain_text(HTML)
    with page.expect_download() as download:
        button(page, "Save as a spreadsheet").click()
    download.value.save_as(tmp_path / "list.xlsx")
    problem = sw.load(tmp_path / "guests.yaml")
    assert sw.load_solution(problem, tmp_path / "list.xlsx") == sw.load_solution(problem, tmp_path / "plan.json")
    page.keyboard.press("Escape")
    page.get_by_role("tab", name="Guests").click()
    expect(page.get_by_role("tabpanel")).to_contain_text(HTML)
    assert page.evaluate("[window.ran, window.printed]") == [None, 1]


def test_rules_and_tables_are_changed_by_mouse(opened, tmp_path):
    solve(page := opened("wedding.yaml"))
    status, typed = page.get_by_role("status"), (tmp_path / "wedding.yaml").read_text()
    page.get_by_role("tab", name="Rules").click()
    button(page, "Fit").click()
    photograph(page, "wedding")
    guest = sw.load_solution(sw.load(tmp_path / "wedding.yaml"), tmp_path / "plan.json")["T1.1"]
    spot(page, "seat:T1.1").click()
    button(page, "Rule…").click()
    page.get_by_label("Rule", exact=True).select_option("place")
    page.get_by_label("Not at").fill("table: T9")
    button(page, "Add").click()
    expect(page.get_by_role("alert")).to_contain_text("Not at: unknown table 'T9'")
    photograph(page, "rule")
    button(page, "Remove table: T9").click()
    page.get_by_label("Not at").fill("table: T1")
    button(page, "Add").click()
    button(page, "Mend with the fewest moves").wait_for()
    photograph(page, "broken")
    button(page, "Mend with the fewest moves").click()
    expect(status).to_contain_text(f"{guest} to")

    button(page, "Table T4").click()
    page.get_by_label("Name").fill("Garden")
    page.get_by_label("Seats").fill("9")
    button(page, "Save").click()
    expect(spot(page, "seat:Garden.9")).to_be_attached()
    button(page, "Table Garden").hover()
    page.mouse.down()
    box = button(page, "Table Garden").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2 + 60, box["y"] + box["height"] / 2, steps=3)
    page.mouse.up()
    expect(status).to_have_text("Garden is moved.")
    assert sw.load(tmp_path / "wedding.yaml").layout.tables[-1].at[0][0] > 7
    for _ in range(4):
        page.keyboard.press("Control+z")
    expect(button(page, "Redo")).to_be_enabled()
    page.get_by_role("tab", name="Rules").click()
    expect(page.locator(".sw-row")).to_have_count(8)
    assert (tmp_path / "wedding.yaml").read_text() == typed


def test_all_can_be_done_by_keyboard(opened, tmp_path):
    page = opened("courses.yaml", color_scheme="dark")
    keys, status = page.keyboard, page.get_by_role("status")

    def reach(name):
        for _ in range(80):
            if page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent") == name:
                return
            keys.press("Tab")
        raise AssertionError(f"Tab never reaches {name}")

    expect(status).to_contain_text("Drag")
    reach("Solve the rest")
    keys.press("Enter")
    expect(page.locator(".sw-heading")).to_contain_text("Valid")
    reach("Starter")
    keys.press("ArrowRight")
    expect(page.get_by_role("tab", name="Main")).to_have_attribute("aria-selected", "true")
    keys.press("Control+f")
    keys.type("ximena")
    keys.press("Enter")
    expect(page.locator('.sw-spot[aria-pressed="true"]')).to_be_in_viewport()
    keys.press("Escape")
    expect(page.locator('.sw-spot[aria-pressed="true"]')).to_have_count(0)

    reach("Table Oak")
    for key in "Tab", "Shift+Tab", "Enter":
        keys.press(key)
    for key in "Tab", "Control+a", "6", "Enter":
        keys.press(key)
    expect(status).to_have_text("Oak is changed.")
    spot(page, "seat:Oak.5").focus()
    for key in "Enter", "ArrowRight", "Enter":
        keys.press(key)
    expect(status).to_contain_text("to Main/Oak.6")
    keys.press("p")
    expect(spot(page, "seat:Oak.6")).to_have_attribute(
        "aria-label", f"Oak.6: {saved(tmp_path)['Main']['Oak.6']}, pinned"
    )
    reach("Checks")
    keys.press("ArrowRight")
    reach("Add a rule")
    keys.press("Enter")
    keys.press("Tab")
    for name in "ada", "bram":
        keys.type(name)
        keys.press("Enter")
    keys.press("Enter")
    expect(status).to_have_text("The rule is added.")
    assert sw.load(tmp_path / "courses.yaml").rules[-1] == sw.Apart(who=["Ada", "Bram"], via="table")
    photograph(page, "rounds")


def saved(folder):
    return sw.load_solution(sw.load(folder / "courses.yaml"), folder / "plan.json")


@pytest.mark.parametrize(("theme", "viewport"), [("light", TABLET), ("dark", TABLET), ("dark", LAPTOP)])
def test_the_page_fits_the_window_and_follows_the_theme(opened, theme, viewport):
    page = opened("dinner.yaml", viewport, color_scheme=theme, has_touch=viewport is TABLET)
    solve(page)
    page.get_by_role("tab", name="Guests").click()
    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [
        *viewport.values()
    ]
    image = pytest.importorskip("PIL.Image").open(io.BytesIO(photograph(page, f"{theme}-{viewport['width']}")))
    brightness = image.convert("L").resize((1, 1)).getpixel((0, 0))
    assert brightness > 200 if theme == "light" else brightness < 60


def test_tabs_follow_each_other_and_the_disk_and_say_when_the_server_is_gone(opened, tmp_path):
    one, two = opened("courses.yaml"), opened("courses.yaml")
    spot(two, "guest:Bram").click()
    spot(one, "guest:Ada").drag_to(spot(one, "seat:Oak.1"))
    expect(two.get_by_role("status")).to_have_text("Changed in another tab. Moved Ada to Starter/Oak.1.")
    expect(two.locator('.sw-spot[aria-pressed="true"]')).to_have_count(0)
    with (tmp_path / "courses-guests.csv").open("a") as sheet:
        sheet.write("Zeno,\n")
    expect(one.get_by_role("tabpanel")).to_contain_text("New: Zeno.")
    expect(one.locator(".sw-question")).to_contain_text("26 guests")
    photograph(one, "impossible")
    one.server.process.kill()
    expect(one.get_by_role("status")).to_contain_text("The editor has ended")
    assert saved(tmp_path)["Starter"] == {"Oak.1": "Ada"}


def test_the_help_for_queens_says_that_a_click_places_one(opened):
    page = opened("queens.yaml")
    expect(page.get_by_role("status")).to_contain_text("Click an empty square to place a queen")
    button(page, "r1c0: empty").click()
    expect(button(page, "r1c0: The queen")).to_be_visible()
    photograph(page, "queens")
