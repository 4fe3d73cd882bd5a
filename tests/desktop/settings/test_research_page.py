from hindsift import models
from hindsift.research.options import JUDGE_ADDRESS, JUDGE_MODEL
from hindsift.research.ratings import Ratings
from hindsift_desktop.settings.installing import install_models
from hindsift_desktop.widgets.icon_button import IconButton
from tests.desktop.browsing import click, prompt, type_in, until
from tests.support.loopback import Reply
from tests.support.models import MODELS_FOLDER, need_models


def test_a_site_choice_is_made_and_undone(page, home, qtbot):
    choices = page("research").choices
    type_in(qtbot, choices.field, "https://www.spam.example/page")
    until(qtbot, lambda: len(choices.rows) == 2)
    assert Ratings(home).rate("https://spam.example/").choice == "block"
    click(qtbot, choices.rows[0].findChild(IconButton))
    until(qtbot, lambda: len(choices.rows) == 1)
    assert not Ratings(home).choices()


def test_a_list_is_subscribed_to_updated_and_removed(page, server, home, qtbot):
    def level(site):
        return Ratings(home).rate(f"https://{site}/").level

    lists, plain = page("research").lists, {"Content-Type": "text/plain"}
    type_in(qtbot, lists.field, server.url + "/farms.txt")
    until(qtbot, lambda: "404" in lists.adding.problem.text())
    server.routes["/farms.txt"] = Reply(b"*://*.farm.example/*\r\n", headers=plain)
    click(qtbot, lists.submit)
    until(qtbot, lambda: len(lists.rows) == 2)
    assert (level("farm.example"), level("copy.example")) == ("low", "medium")

    server.routes["/farms.txt"] = Reply(b"farm.example\ncopy.example\n", headers=plain)
    click(qtbot, lists.rows[0].findChildren(IconButton)[0])
    until(qtbot, lambda: "rules: 2" in lists.rows[0].help.text())
    click(qtbot, lists.rows[0].findChildren(IconButton)[1])
    until(qtbot, lambda: len(lists.rows) == 1)
    assert level("farm.example") == "medium"


def test_models_are_installed_from_a_folder_and_removed(page, settings, qtbot):
    need_models()
    row = page("research").models
    until(qtbot, lambda: "GB to download" in row.title.text())
    install_models(row.job, settings, MODELS_FOLDER)
    until(qtbot, lambda: row.title.text().startswith("Installed"))
    assert models.installed(settings) and not row.install.isVisible()
    click(qtbot, row.remove)
    click(qtbot, prompt(qtbot).confirm)
    until(qtbot, row.install.isVisible)
    assert not models.installed(settings)


def test_the_judge_is_tested_with_the_key_in_the_box(page, server, settings, qtbot):
    def chat(request):
        verdict = '{"verdict": "contradicted", "quote": "It does not run on Sundays."}'
        is_known = request.headers["Authorization"] == "Bearer sk-typed"
        return Reply({"choices": [{"message": {"content": verdict}}]}, 200 if is_known else 401)

    server.routes["/v1/chat/completions"] = chat
    settings.set(JUDGE_ADDRESS, server.url + "/v1")
    settings.set(JUDGE_MODEL, "wise")
    row = page("research").judge
    row.test.click()
    until(qtbot, lambda: row.problem.text() == "It refused the key.")
    row.field.setText("sk-typed")
    row.test.click()
    until(qtbot, lambda: row.problem.text() == "It works.")
