"""The system's Firefox, headless and offline, and what a person does in it.

Playwright drives only its own build of Firefox, or one newer than Debian's. So this uses
Marionette, which is part of every Firefox.
"""

import shutil
from contextlib import contextmanager

from marionette_driver import By, errors
from marionette_driver.marionette import Marionette

from tests.support import eventually, free_port

PROGRAMS = ("firefox-esr", "firefox")
# No telemetry, and no calls of its own. The server is reached by address, so no name need resolve.
OFFLINE = {
    "app.normandy.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.unified": False,
}
TEXTS = "return [...document.querySelectorAll(arguments[0])].map((it) => it.textContent)"
TAKE_ERRORS = """
const all = Services.console.getMessageArray();
Services.console.reset();
return all
  .filter((it) => it instanceof Ci.nsIScriptError && it.flags === Ci.nsIScriptError.errorFlag)
  .filter((it) => /^(content javascript|CSP)/.test(it.category))
  .filter((it) => !/^(about|chrome|resource):/.test(it.sourceName))
  .map((it) => it.message);
"""
# The page has not drawn it yet, or has just drawn it anew.
NOT_YET = (
    errors.NoSuchElementException,
    errors.StaleElementException,
    errors.ElementNotInteractableException,
    errors.ElementClickInterceptedException,
)


@contextmanager
def running_firefox(folder):
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    assert program, "These tests need Firefox: scripts/test --all installs it."
    files = {"workspace": str(folder), "gecko_log": str(folder / "firefox.log")}
    driver = Marionette(
        bin=program, app="fxdesktop", port=free_port(), headless=True, prefs=OFFLINE, **files
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=1280, height=900)
        yield Firefox(driver)
    finally:
        driver.cleanup()


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def visit(self, api, path):
        self.driver.navigate(f"{api.server_url}/ui#/{api.namespace}/{path}")

    def texts(self, selector):
        return self.driver.execute_script(TEXTS, [selector])

    def shows(self, selector, *texts):
        """Waits until the elements that match have exactly these texts."""

        def check():
            assert (found := self.texts(selector)) == list(texts), found
            return True

        eventually(check)

    def mentions(self, selector, text):
        def check():
            assert text in (found := "\n".join(self.texts(selector))), found
            return True

        eventually(check)

    def click(self, text, within="//main"):
        kinds = "(self::a or self::button or self::summary) and not(@disabled)"
        self._use(f"{within}//*[{kinds}][normalize-space() = '{text}']", lambda it: it.click())

    def type(self, label, keys, within="//main"):
        path = f"{within}//*[@aria-label = '{label}']"
        path += f" | {within}//label[contains(., '{label}')]//*[self::input or self::textarea]"
        self._use(path, lambda it: (it.clear(), it.send_keys(keys)))

    def act(self, name, confirm=None, **fields):
        """Presses a button, and fills in and confirms its dialog."""
        self.click(name)
        for label, text in fields.items():
            self.type(label, text, within="//dialog")
        self.click(confirm or name, within="//dialog")
        self.shows("dialog")

    def take_errors(self):
        """Uncaught errors, and breaches of the Content-Security-Policy, since the last call."""
        with self.driver.using_context("chrome"):
            return self.driver.execute_script(TAKE_ERRORS)

    def _use(self, xpath, action):
        def attempt():
            try:
                action(self.driver.find_element(By.XPATH, xpath))
            except NOT_YET as error:
                raise AssertionError(f"{xpath}: {error.message}") from None
            return True

        eventually(attempt)
