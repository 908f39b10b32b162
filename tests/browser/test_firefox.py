"""The main path in Firefox."""

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from selenium.common import JavascriptException, StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.driver import IS_AT_REST, served, streamlit_run

CHART = ".st-key-chart-posterior .gp-chart"


class Page:
    def __init__(self, firefox):
        self.firefox = firefox
        passing = JavascriptException, StaleElementReferenceException
        self.until = WebDriverWait(firefox, 90, 0.05, passing).until

    def find(self, selector, by=By.CSS_SELECTOR):
        return self.until(lambda firefox: firefox.find_element(by, selector))

    def settle(self):
        self.firefox.execute_script("window.restingSince = performance.now()")
        self.until(lambda firefox: firefox.execute_script(f"return ({IS_AT_REST})()"))

    def wait_for(self, text):
        self.until(lambda _: text in self.find("body").text)
        self.settle()

    def press(self, text):
        self.find(f"//*[text()='{text}']", By.XPATH).click()
        self.settle()

    def slider(self, name, kind):
        return self.find(f'.gp-slider[data-name="{name}"] [type={kind}]')

    def slider_value(self, name):
        return float(self.slider(name, "text").get_property("value"))

    def mean(self):
        self.find(f"{CHART} .js-line")
        read = "return [...arguments[0]._fullData.find(trace => trace.name == 'Mean').y]"
        return np.array(self.firefox.execute_script(read, self.find(CHART)))


def test_sliders_an_upload_a_reload_and_a_download(firefox, tmp_path):
    day = np.arange(120)
    level = np.sin(day / 10) + np.random.default_rng(0).normal(0, 0.1, 120)
    pd.DataFrame({"day": day, "level": level}).to_csv(tmp_path / "trial.csv", index=False)
    page = Page(firefox)
    with served(streamlit_run()) as server:
        firefox.get(server.address)
        page.wait_for("392 rows")
        opening = page.mean()

        drag = ActionChains(firefox).click_and_hold(page.slider("length_scale", "range"))
        drag.move_by_offset(60, 0).perform()
        page.until(lambda _: np.abs(page.mean() - opening).max() > 0.5)  # before the release
        ActionChains(firefox).release().perform()
        page.settle()
        assert page.slider_value("length_scale") > 1

        page.find("[data-testid=stSidebar] [type=file]").send_keys(str(tmp_path / "trial.csv"))
        page.wait_for("120 rows")
        found = page.mean()
        assert 0.9 < found.max() < 1.1
        box = page.slider("noise_variance", "text")
        box.send_keys(Keys.CONTROL, "a")
        box.send_keys("2", Keys.ENTER)
        page.settle()
        own = page.mean()
        assert np.abs(own - found).max() > 0.01

        for arrive in firefox.refresh, lambda: firefox.get(server.address):
            arrive()
            page.wait_for("120 rows")
            assert page.slider_value("noise_variance") == 2
            assert_allclose(page.mean(), own)

        page.press("Predict")
        page.press("Download as CSV")
        file = tmp_path / "predictions.csv"
        page.until(lambda _: file.exists() and file.stat().st_size)
        rows = pd.read_csv(file)
        assert rows["day"].tolist() == list(range(120, 133))
        assert abs(rows["predicted_level"][0] - own[-1]) < 0.1
        assert not firefox.find_elements(By.CSS_SELECTOR, "[data-testid=stException]")
