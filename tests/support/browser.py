"""The report in headless Chromium."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

QUIET = ("gpu", "quic", "background-networking", "component-update", "sync", "dev-shm-usage")

COUNT_PIXELS = """
const canvas = document.getElementById("canvas");
const wanted = parseInt(getComputedStyle(document.documentElement).getPropertyValue("--" + arguments[0]).slice(1), 16);
const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
let count = 0;
for (let at = 0; at < data.length; at += 4) count += (data[at] << 16 | data[at + 1] << 8 | data[at + 2]) === wanted;
return count;
"""


class Browser:
    def __init__(self, size="1280,800"):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        flags = ["--headless", "--no-first-run", f"--window-size={size}", *(f"--disable-{name}" for name in QUIET)]
        for flag in flags + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        self.driver = webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))

    def open(self, path, view=""):
        self.driver.get("about:blank")
        self.driver.get(f"{path.as_uri()}#{view}")
        self.wait(lambda: self.get_text("#headline"))

    def wait(self, condition):
        WebDriverWait(self.driver, 30, poll_frequency=0.05).until(lambda _: condition())

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def get_texts(self, selector):
        """Of the elements that are visible."""
        script = (
            "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility()).map(e => e.innerText)"
        )
        return self.driver.execute_script(script, selector)

    def get_text(self, selector):
        return "\n".join(self.get_texts(selector))

    def click(self, label, within="body"):
        self.find(within).find_element(By.XPATH, f".//button[.='{label}']").click()

    def choose(self, name, value):
        Select(self.find(f"#{name}")).select_by_value(value)

    def press(self, *keys):
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def count_pixels(self, colour):
        """How many pixels of the treemap have a colour of the theme."""
        return self.driver.execute_script(COUNT_PIXELS, colour)

    def list_errors(self):
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"]
