"""Starts browsers, on this machine or on a Selenium Grid. Every test gets one with no cookies or stored data."""

import os
import re
import shutil
from contextlib import suppress

import web_settings
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.options import ArgOptions
from urllib3.exceptions import HTTPError

CHROMIUM = ("chromium", "chrome")
# By name: the options, and for a local one its class and the program that drives it.
KINDS = {
    "chromium": (webdriver.ChromeOptions, webdriver.Chrome, "chromedriver"),
    "chrome": (webdriver.ChromeOptions, webdriver.Chrome, "chromedriver"),
    "edge": (webdriver.EdgeOptions, webdriver.Edge, "msedgedriver"),
    "firefox": (webdriver.FirefoxOptions, webdriver.Firefox, "geckodriver"),
    "ie": (webdriver.IeOptions, webdriver.Ie, "IEDriverServer"),
    "safari": (ArgOptions, webdriver.Safari, "safaridriver"),
}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


class Unavailable(Exception):
    """The browser that a test is for cannot be had, so the test says nothing about the application."""


def options_for(name):
    options = KINDS.get(name, [ArgOptions])[0]()
    options.set_capability("unhandledPromptBehavior", "accept")
    if "browserName" not in options.capabilities:
        options.set_capability("browserName", name)
    if name in (*CHROMIUM, "edge"):
        for argument in [*QUIET, "--window-size=1280,720"]:
            options.add_argument(argument)
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            options.add_argument("--no-sandbox")  # Chromium does not start as root without it.
    if name in (*CHROMIUM, "edge", "firefox") and not web_settings.HEADED:
        options.add_argument("--headless")
    return options


def start(browser):
    name, _, version = browser.partition("@")
    options = options_for(name)
    if web_settings.GRID:
        if version:
            options.set_capability("browserVersion", version)
        return webdriver.Remote(web_settings.GRID, options=options)
    if name not in KINDS or not shutil.which(KINDS[name][2]):
        raise Unavailable(f"{name} needs a Selenium Grid" + (f", or {KINDS[name][2]} on PATH" if name in KINDS else ""))
    if name == "chromium" and shutil.which("chromium"):
        options.binary_location = shutil.which("chromium")
    driver = KINDS[name][1](options=options)
    found = driver.capabilities.get("browserVersion", "")
    if version and not f"{found}.".startswith(f"{version}."):
        driver.quit()
        raise Unavailable(f"the test is for {name} {version}, and {found} is installed")
    return driver


def wipe(driver):
    """Leaves a Chromium with one new tab, no cookies, and nothing stored by the sites that its tabs have shown."""
    used, origins = driver.window_handles, set()
    for window in used:
        driver.switch_to.window(window)
        for entry in driver.execute_cdp_cmd("Page.getNavigationHistory", {})["entries"]:
            origins.update(re.findall(r"^https?://[^/]+", entry["url"]))
    for origin in origins:
        driver.execute_cdp_cmd("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"})
    driver.execute_cdp_cmd("Network.clearBrowserCookies", {})
    driver.switch_to.new_window("tab")
    fresh = driver.current_window_handle
    for window in used:
        driver.switch_to.window(window)
        driver.close()
    driver.switch_to.window(fresh)


class Browsers:
    """A local Chromium is started once, and wiped between tests. Any other browser starts afresh for each."""

    def __init__(self):
        self.browser = None
        self.driver = None

    def open(self, browser):
        if browser == self.browser and not web_settings.GRID and browser.partition("@")[0] in CHROMIUM:
            with suppress(WebDriverException):
                wipe(self.driver)
                return self.driver
        self.close()
        try:
            self.driver, self.browser = start(browser), browser
        except (WebDriverException, HTTPError) as error:
            raise Unavailable(f"{browser} does not start: {getattr(error, 'msg', error)}") from None
        return self.driver

    def close(self):
        driver, self.driver, self.browser = self.driver, None, None
        if driver:
            with suppress(WebDriverException):
                driver.quit()
