"""A browser tab, used and read as a visitor would."""

# ruff: noqa: E501

from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from benchmarks.server import CHART_MARKS

expect.set_options(timeout=20_000)
EXPLORE = ("Compare", "Classify", "Naive Bayes", "Alphabet", "Data")
CONTROL, ENTER = "\ue009", "\ue007"  # WebDriver's codes for these keys

# Resolves once no script has run, and nothing stale has shown, for a moment.
_SETTLED = """() => new Promise((done, fail) => {
    const idle = () => document.querySelector("h1, [data-testid=stAlert], [data-testid=stException]")
        && document.querySelector("[data-test-script-state=notRunning][data-test-connection-state=CONNECTED]")
        && !document.querySelector("[data-stale=true], [data-testid=stSkeleton]");
    const start = performance.now();
    let since = start;
    const timer = setInterval(() => {
        const now = performance.now();
        if (!idle()) since = now;
        if (now - since > 250) done(clearInterval(timer));
        if (now - start > 45000) fail(new Error("the page never settled"));
    }, 10);
})"""

# Every input and figure as displayed, by label.
_SCREEN = """() => {
    const all = (selector, read) => Object.fromEntries([...document.querySelectorAll(selector)].map(read));
    const text = (element) => element?.innerText.replaceAll("\\u2060", "").trim() ?? "";
    const label = (widget) => text(widget.querySelector("[data-testid=stWidgetLabel]"));
    const typed = "[data-testid=stNumberInput], [data-testid=stTextInput], [data-testid=stTextArea], [data-testid=stSelectbox]";
    return {
        address: location.href,
        title: text(document.querySelector("h1")),
        text: text(document.querySelector("[data-testid=stMain]")),
        chosen: [...document.querySelectorAll("[data-testid=stButtonGroup] :is([aria-checked=true], [aria-pressed=true])")].map(text),
        inputs: {
            ...all(typed, (widget) => [label(widget), widget.querySelector("input, textarea").value]),
            ...all("[data-testid=stSlider]", (widget) => [label(widget), text(widget.querySelector("[data-testid=stSliderThumbValue]"))]),
            ...all("[data-testid=stCheckbox]", (widget) => [label(widget), widget.querySelector("input").checked]),
        },
        figures: all("[data-testid=stMetric]", (metric) =>
            [text(metric.querySelector("[data-testid=stMetricLabel]")), text(metric.querySelector("[data-testid=stMetricValue]"))]),
    };
}"""


class Tab:
    def __init__(self, page):
        self.page = page

    def settle(self):
        self.page.evaluate(_SETTLED)
        exceptions = self.page.get_by_test_id("stException").all_inner_texts()
        assert not exceptions, exceptions

    def screen(self):
        return self.page.evaluate(_SCREEN)

    def open(self, url):
        self.page.goto(url)
        self.settle()
        return self

    def reload(self):
        self.page.reload()
        self.settle()

    def back(self):
        self.page.evaluate("history.back()")
        self.settle()

    def menu_link(self, name):
        if name in EXPLORE:
            self.button("Explore").click()
        return self.page.get_by_role("link", name=name, exact=True)

    def menu(self, name):
        self.menu_link(name).click()
        self.settle()

    def button(self, name):
        return self.page.get_by_role("button", name=name).first

    def press(self, name):
        self.button(name).click()
        self.settle()

    def click(self, text):
        self.page.get_by_text(text, exact=True).first.click()
        self.settle()

    def dropdown(self, label):
        return self.page.get_by_role("combobox", name=label).first

    def choose(self, label, option):
        self.dropdown(label).click()
        self.dropdown(label).fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        self.page.keyboard.press("Escape")
        self.settle()

    def box(self, label):
        boxes = self.page.get_by_role("spinbutton", name=label)
        return boxes.or_(self.page.get_by_role("textbox", name=label)).first

    def enter(self, label, value):
        self.box(label).fill(value)
        self.box(label).blur()
        self.settle()

    def upload(self, name, content, box=0):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        self.page.locator("input[type=file]").nth(box).set_input_files(file)
        expect(self.page.get_by_test_id("stFileUploader").filter(has_text=name)).to_have_count(0)
        self.page.wait_for_timeout(300)
        self.settle()

    def download(self, label):
        with self.page.expect_download() as download:
            self.button(label).click()
        return download.value.path().read_bytes()

    def click_mark(self, description):
        mark = self.page.locator(f'{CHART_MARKS}[aria-label*="{description}"]').first
        mark.scroll_into_view_if_needed()
        box = mark.bounding_box()
        self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        self.settle()

    def edit_last_cell(self, row, text):
        """Of the editor's row, from 1."""
        box = self.page.get_by_test_id("stDataFrame").first.bounding_box()
        before = self.page.url
        self.page.wait_for_timeout(400)
        self.page.mouse.click(box["x"] + box["width"] - 60, box["y"] + 35 * row + 18)
        self.page.wait_for_timeout(300)
        self.page.keyboard.press("Enter")
        self.page.locator("textarea.gdg-input").fill(text)
        self.page.keyboard.press("Enter")
        expect(self.page).not_to_have_url(before)
        self.settle()

    def figure(self, label):
        metric = self.page.get_by_test_id("stMetric").filter(has_text=label)
        return metric.get_by_test_id("stMetricValue").first

    @property
    def main(self):
        return self.page.get_by_test_id("stMain")

    @property
    def path(self):
        return urlsplit(self.page.evaluate("location.href")).path.strip("/")

    @property
    def query(self):
        return query_of(self.page.evaluate("location.href"))

    @property
    def shared_link(self):
        self.press("Share")
        address = self.page.locator(".st-key-sharing code").inner_text()
        self.page.keyboard.press("Escape")
        self.settle()
        return address


class FirefoxTab:
    """Playwright drives only its own build of Firefox, so Debian's goes through Marionette."""

    def __init__(self, marionette):
        self.browser = marionette

    def settle(self):
        script = f"({_SETTLED})().finally(arguments[0])"
        self.browser.execute_async_script(script, script_timeout=100_000)

    def screen(self):
        return self.browser.execute_script(f"return ({_SCREEN})()")

    def open(self, url):
        self.browser.navigate(url)
        self.settle()
        return self

    def reload(self):
        self.browser.refresh()
        self.settle()

    def back(self):
        self.browser.go_back()
        self.settle()

    def menu(self, name):
        if name in EXPLORE:
            self.browser.find_element("css selector", ".st-key-menu [kind=tertiary]").click()
            self.settle()
        self.browser.find_element("link text", name).click()
        self.settle()

    def click(self, text):
        self.browser.find_element("xpath", f'//p[text()="{text}"]').click()
        self.settle()

    def enter(self, label, value):
        box = self.browser.find_element("css selector", f'input[aria-label="{label}"]')
        box.send_keys(CONTROL + "a")
        box.send_keys(value + ENTER)
        self.settle()


def query_of(address):
    return dict(parse_qsl(urlsplit(address).query, keep_blank_values=True))
