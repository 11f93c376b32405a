"""`seatwise edit` in Firefox, which Playwright cannot drive as Debian builds it."""

import os
import shutil
from pathlib import Path

import pytest
from browser import PATIENCE
from served import serving

import seatwise as sw
from seatwise.cli import main

webdriver = pytest.importorskip("selenium.webdriver")
pytest.importorskip("flask")

FIREFOX, DRIVER = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
pytestmark = [pytest.mark.system, pytest.mark.skipif(not (FIREFOX and DRIVER), reason="no Firefox with geckodriver")]


@pytest.mark.parametrize(("theme", "size"), [("light", (1280, 800)), ("dark", (768, 1024))])
def test_a_plan_is_solved_changed_mended_and_printed(tmp_path, theme, size):
    from selenium.webdriver.support.wait import WebDriverWait

    main(["new", "wedding", "--output", str(path := tmp_path / "wedding.yaml")])
    options, keys = webdriver.FirefoxOptions(), webdriver.Keys
    options.binary_location = FIREFOX
    options.add_argument("-headless")
    options.set_preference("layout.css.prefers-color-scheme.content-override", int(theme == "light"))
    with (
        serving(tmp_path, path.name) as server,
        webdriver.Firefox(options, webdriver.FirefoxService(DRIVER)) as firefox,
    ):

        def find(xpath):
            return WebDriverWait(firefox, PATIENCE, 0.05).until(lambda _: firefox.find_element("xpath", xpath))

        def press(label):
            find(f"//button[not(@disabled)][text()='{label}']").click()

        def says(words):
            find(f"//*[@role='status'][contains(., '{words}')]")

        def saved():
            return sw.load_solution(sw.load(path), tmp_path / "wedding-plan.json")

        firefox.set_window_size(*size)
        firefox.get(server.address)
        press("Solve the rest")
        says("Completed")
        first = saved()
        press("Fit")
        seats = [find(f"//*[@data-key='seat:Top.{number}']") for number in (1, 3)]
        webdriver.ActionChains(firefox).click_and_hold(seats[0]).move_by_offset(9, 0).release(seats[1]).perform()
        says("Moved")
        assert saved()["Top.3"] == first["Top.1"]
        if folder := os.environ.get("SEATWISE_SCREENSHOTS"):
            firefox.save_screenshot(Path(folder, f"firefox-{theme}.png"))
        press("Mend with the fewest moves")
        says("Mended with 2 moves")

        seats[0].send_keys(keys.ENTER, keys.ARROW_RIGHT)
        firefox.switch_to.active_element.send_keys(keys.ENTER)
        says("to Top.2")
        press("Rule…")
        find("//input[@aria-label='Who']").send_keys("hugh", keys.ENTER, "nadia", keys.ENTER, keys.ENTER)
        says("The rule is added")
        assert len(sw.load(path).rules[-1].who) == 2

        press("Print…")
        find("//button[not(@disabled)][text()='Print']")
        firefox.switch_to.frame(find("//iframe"))
        find("//*[contains(text(), 'Dance floor')]")
