"""What the user of a soak does. Some actions wait and check their result; the rest rush on, as people do."""

import asyncio
import random
from collections import Counter

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from hindsift.research.options import BADGES, PRIVATE, RERANK
from hindsift.settings.window import MARK_TERMS, THEME
from hindsift_desktop.settings.dialog import PAGES as SETTINGS_PAGES
from hindsift_desktop.widgets.dialogs import PromptDialog
from hindsift_desktop.window.centre import CONVERSATION
from hindsift_desktop.window.handoff_dialog import HandoffDialog
from tests.benchmarks.stress import site
from tests.benchmarks.stress.live_logs import WORDS, LiveLogs
from tests.benchmarks.stress.scratch import until
from tests.support.logs import write_dsh

LEFT = Qt.MouseButton.LeftButton
TYPED = ["the", "python list", '"for example"', "如何", "数据 模型", "a", "**", "agent:dsh", "absent-zz", *WORDS]
TYPED += ["why did the pool stall last week", "timeuot"]
WEIGHTS = {
    "type_key": 200, "choose_row": 70, "next_match": 90, "find_here": 25, "scroll": 170, "scroll_list": 30,
    "select_text": 30, "set_filter": 30, "resize": 8, "zoom": 5, "grow_log": 70, "tear_log": 15, "rewrite_log": 8,
    "find_and_land": 20, "search_web": 20, "search_from_here": 6, "cancel_search": 12, "read_page": 25,
    "abandon_page": 10, "go_back": 15, "close_browser": 8, "open_live": 3, "brief": 8, "verify": 8,
    "check_answer": 4, "open_settings": 8, "change_setting": 10, "change_theme": 2, "open_sheet": 4, "forget": 2,
    "expand_steps": 20, "mark": 6, "hand_off": 6,
}  # fmt: skip


class User:
    def __init__(self, window, folder, address, seed):
        self.window, self.address, self.seed, self.chance = window, address, seed, random.Random(seed)
        self.sidebar, self.view = window.sidebar, window.conversation.view
        self.navigator, self.library = window.conversation.navigator, window.services.library
        self.logs, self.typing, self.done = LiveLogs(folder, self.chance), "", Counter()
        answer = " ".join(f"{site.fact(n, n * 77)[:-1]} ([report]({self.url(n)}))." for n in (0, 1))
        write_dsh(self.logs.roots["dsh"], "cited", ["How large are they? wexfordian", answer])

    async def begin(self):
        for root in self.logs.roots.values():
            await asyncio.to_thread(self.library.add_source, root)
        await self.find_and_land()

    async def act(self):
        # An action draws as much as the window's state calls for, which must not change the actions after it.
        self.chance.seed(f"{self.seed}/{self.done.total()}")
        (name,) = self.chance.choices(list(WEIGHTS), list(WEIGHTS.values()))
        self.done[name] += 1
        self.dismiss_notices()
        try:
            if waiting := getattr(self, name)():
                await waiting
        except AssertionError as error:
            error.add_note(f"in action {self.done.total()}, {name}")
            raise
        await asyncio.sleep(self.chance.choice((0.001, 0.001, 0.012)))

    def url(self, number):
        return site.page_url(self.address, number)

    def any_page(self):
        return self.chance.randrange(site.PAGES)

    def type_key(self):
        if not self.typing:
            self.typing = self.chance.choice(TYPED)
            self.sidebar.box.selectAll()
        self.sidebar.box.insert(self.typing[0])
        self.typing = self.typing[1:]

    def choose_row(self):
        self.sidebar.list.choose_row(self.chance.randrange(8))

    def next_match(self):
        self.navigator.step(self.chance.choice((1, 1, -1)))

    def find_here(self):
        self.navigator.find(self.chance.choice(["", *TYPED]))

    def scroll(self):
        if self.chance.random() < 0.1:
            self.view.bar.setSliderPosition(self.chance.randint(0, self.view.bar.maximum()))
        else:
            self.view.scroll_by(self.chance.randint(-900, 900))

    def scroll_list(self):
        bar = self.sidebar.list.verticalScrollBar()
        bar.setValue(self.chance.randint(0, bar.maximum()))

    def select_text(self):
        self.view.select_message()
        self.view.copy()

    def set_filter(self):
        filters = self.sidebar.filters
        chip, value = self.chance.choice([(filters.speaker, "user"), (filters.time, "week"), (filters.time, None)])
        chip.set_value(value)
        chip.chosen.emit(value)

    def resize(self):
        self.window.resize(self.chance.randint(1024, 1400), self.chance.randint(640, 860))

    def zoom(self):
        self.view.zoom(self.chance.choice((1, -1, 0)))

    def grow_log(self):
        self.logs.grow()

    def tear_log(self):
        self.logs.grow(tear=True)

    def rewrite_log(self):
        self.logs.rewrite()

    async def find(self, query, expected):
        def listed():
            hits = self.sidebar.list.rows.hits
            return {hit.session_id: hit.matches for hit in hits if hit.exact and hit.source != "hindsift"}

        def is_right():
            return not self.sidebar.searching and self.sidebar.shown.text == query and listed() == expected

        def difference():
            stored = {hit.session_id: hit.matches for hit in self.library.find(query)}
            wrong = {name for name, _ in listed().items() ^ expected.items()}
            counts = {name: (listed().get(name), stored.get(name), expected.get(name)) for name in wrong}
            return f"{query}: listed, stored and expected are {counts}"

        self.sidebar.filters.clear()
        self.sidebar.box.setText(query)
        await until(is_right, difference)

    async def open(self, name):
        self.window.centre.show_tab(CONVERSATION)
        before = self.navigator.reading
        self.sidebar.list.choose_row([hit.session_id for hit in self.sidebar.list.rows.hits].index(name))
        await until(lambda: self.navigator.reading is not before and self.window.conversation.session, name)
        await until(lambda: self.window.conversation.session.session_id == name, name)

    async def find_and_land(self):
        expected = self.logs.expected(word := self.chance.choice(WORDS))
        await self.find(word, expected)
        await self.open(name := self.chance.choice(sorted(expected)))
        await until(
            lambda: self.navigator.progress()[1] == expected[name] and self.view.match_box(),
            lambda: f"{word} in {name}: {self.navigator.progress()} of {expected[name]}, at {self.view.match_box()}",
        )
        return name

    def expand_steps(self):
        self.window.conversation.toggle_all()

    async def mark(self):
        name, starred = await self.find_and_land(), self.chance.random() < 0.5
        await asyncio.to_thread(self.library.star, name, starred)
        await until(lambda: self.window.conversation.session.marks.starred == starred, f"the star of {name}")

    async def hand_off(self):
        name = await self.find_and_land()
        self.window.sessions.hand_off(self.window.conversation.session)
        await until(lambda: any(isinstance(each, HandoffDialog) for each in _showing()), "the hand-off")
        (dialog,) = [each for each in _showing() if isinstance(each, HandoffDialog)]
        assert name in dialog.preview.toPlainText()
        dialog.close()

    def ask(self, deep):
        query, tab = f"marina berths {self.chance.randrange(400)}", self.window.web_tab()
        self.window.search_web(query)
        tab.clear_context()
        tab.form.set_deep(deep)
        QTest.keyClick(tab.form.box, Qt.Key.Key_Return)
        return query, tab

    async def search_web(self):
        query, tab = self.ask(deep=self.chance.random() < 0.4)
        await until(lambda: not tab.searching, query)
        found = {result.url for result in tab.list.results}
        assert found == set(map(self.url, site.numbers_for(query))), (query, found, tab.outcomes.outcomes)
        return tab

    async def search_from_here(self):
        self.window.conversation.search_from_here()
        await asyncio.sleep(0.03)
        box = self.window.web_tab().form.box
        box.setText("how do I raise it")
        await asyncio.sleep(0.03)
        QTest.keyClick(box, Qt.Key.Key_Return)

    async def cancel_search(self):
        _, tab = self.ask(deep=True)
        await asyncio.sleep(self.chance.random() * 0.05)
        QTest.keyClick(tab.form.box, Qt.Key.Key_Escape)
        assert not tab.searching

    async def read_page(self):
        number, stage = self.any_page(), self.window.browser().stage
        self.window.open_page(url := self.url(number))
        await until(
            lambda: stage.currentWidget() is stage.reader and stage.reader.reading.url == url,
            lambda: f"{url}, not {stage.currentWidget()}: {stage.message.title.text()} {stage.message.text.text()}",
        )
        assert site.fact(number) in stage.reader.text.toPlainText()
        return number

    def abandon_page(self):
        self.window.open_page(self.address + self.chance.choice(["/slow", "/missing"]))

    def go_back(self):
        browser = self.window.show_browser()
        self.chance.choice([browser.back, browser.back, browser.forward, browser.reload])()

    def close_browser(self):
        self.window.hide_browser()
        self.window.centre.show_tab(CONVERSATION)

    async def open_live(self):
        title, browser = f"Marina {await self.read_page()}", self.window.browser()
        browser.bar.live.click()
        live = browser.stage.live
        await until(lambda: live.view and live.view.title() == title and not live.view.page().isLoading(), title)
        browser.bar.reader.click()

    async def brief(self):
        tab, stage = await self.search_web(), self.window.browser().stage
        urls = {result.url for result in tab.list.results[:5]}
        tab.brief.click()
        await until(lambda: stage.brief.isVisible() and {one.url for one in stage.brief.brief.sources} == urls, "brief")
        for quote in stage.brief.brief.quotes:
            page = site.page(int(quote.url.rpartition("/")[2]))
            assert all(paragraph in page for paragraph in quote.text.split("\n\n")), quote

    async def verify(self):
        form, number, is_true = self.window.verify_dialog(), self.any_page(), self.chance.random() < 0.5
        form.show()
        (row,) = form.rows
        row.claim.setText(site.fact(number, None if is_true else 77))
        row.address.setText(self.url(number))
        row.edited.emit()
        form.verify.click()
        await until(form.summary.text, "a verdict")
        assert row.verdict.checked.status == ("supported" if is_true else "contradicted"), row.verdict.checked
        row.verdict.open.click()
        form.close()

    async def check_answer(self):
        await self.find("wexfordian", {"cited": 1})
        await self.open("cited")
        findings = self.navigator.reading.findings
        findings.clear()
        self.window.conversation.check_answer()
        await until(
            lambda: [one.status for found in findings.values() for one in found] == ["supported", "contradicted"],
            lambda: findings,
        )

    async def open_settings(self):
        self.window.show_settings(self.chance.choice(list(SETTINGS_PAGES)))
        await asyncio.sleep(0.03)
        self.window.settings_dialog().close()

    def change_setting(self):
        setting = self.chance.choice([MARK_TERMS, BADGES, RERANK, PRIVATE])
        self.window.services.change(setting, self.chance.random() < 0.6)

    def change_theme(self):
        self.window.services.change(THEME, self.chance.choice(["light", "dark"]))

    async def open_sheet(self):
        """A popup, a menu or a dialog that is made for one showing."""
        window, before = self.window, set(_showing())
        self.chance.choice(
            [
                window.conversation.show_outline,
                window.conversation.show_sources,
                window.conversation.header.more.click,
                window.web_tab().show_request_log,
                self.sidebar.filters.project.click,
                window.menus.all[-1].actions()[0].trigger,
            ]
        )()
        await asyncio.sleep(0.05)
        for sheet in set(_showing()) - before:
            sheet.close()

    async def forget(self):
        name = await self.find_and_land()
        word = self.sidebar.box.text()
        self.window.sessions.forget(self.window.conversation.session)
        (question,) = [each for each in _showing() if isinstance(each, PromptDialog)]
        QTest.mouseClick(question.confirm, LEFT, pos=QPoint(8, 8))
        self.logs.drop(name)
        await self.find(word, self.logs.expected(word))
        await until(lambda: not self.window.conversation.session, f"{name} leaves the window")

    def dismiss_notices(self):
        for each in _showing():
            if isinstance(each, PromptDialog):
                assert each.title.text() == "Forgotten", each.text.text()
                each.close()


def _showing():
    return [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]
