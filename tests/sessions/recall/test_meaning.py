from contextlib import closing

import pytest

from hindsift.sessions.index.vector_writer import update_vectors, vectors_due
from hindsift.sessions.scope import Scope
from hindsift.sessions.store.database import Database
from tests.support.models import link_models, need_models

PARAPHRASE = "dog vomited following his dinner"


@pytest.fixture
def db(library):
    with closing(Database(library.home)) as database, database.connection() as connection:
        yield connection


@pytest.fixture
def shop(shop, db):
    need_models()
    shop.add(pet=["My puppy threw up after eating, should I worry?"], tea=["怎样泡一杯好喝的绿茶"])
    assert not vectors_due(db, shop.library.settings)
    link_models(shop.library.home)
    assert update_vectors(db, shop.library.settings)
    return shop


def test_a_paraphrase_and_another_language_find_their_session(shop):
    for query, session in ((PARAPHRASE, "pet"), ("小狗吃完饭吐了", "pet"), ("how to brew green tea", "tea")):
        hit = shop.first(query)
        assert (hit.session_id, hit.weak, hit.reasons, hit.marks) == (session, False, ["similar meaning"], [])
        assert shop.library.resolve(hit.citation).message.text == hit.snippet
    assert shop.ids(PARAPHRASE, meaning=False) == []
    assert shop.sure("kubernetes ingress certificate renewal") == []


def test_words_come_first_and_literal_text_needs_no_model(shop):
    partials = []
    hits = shop.library.recall("checkout never finishing", on_partial=partials.append)
    assert [(each.final, each[0].session_id) for each in [*partials, hits]] == [(False, "stuck"), (True, "stuck")]
    assert not shop.library.recall("pytest tests/checkout -x", on_partial=partials.append).meaning_could_help
    assert len(partials) == 1
    whole = shop.ids("slow tests")
    assert [name for at in range(len(whole)) for name in shop.ids("slow tests", limit=1, offset=at)] == whole


def test_vectors_obey_scopes_and_filters_and_go_with_their_session(shop, db):
    assert "pet" not in shop.ids(PARAPHRASE, shop.library.scoped(Scope(projects=("/home/dev/other",))))
    assert "pet" not in shop.ids(PARAPHRASE + " from:assistant")
    assert "pet" not in shop.ids(PARAPHRASE + " not:puppy")
    (before,) = db.execute("SELECT count(*) FROM vectors").fetchone()
    shop.library.forget("pet")
    assert db.execute("SELECT count(*) FROM vectors").fetchone() == (before - 1,)
    assert "pet" not in shop.ids(PARAPHRASE)


def test_a_vector_does_not_depend_on_a_secret_and_the_newest_come_first(shop, db):
    shop.write(one=["log in with password=marmaladequokka"], two=["log in with password=thunderpangolin"])
    assert shop.library.catch_up(30)
    assert vectors_due(db, shop.library.settings)
    assert update_vectors(db, shop.library.settings, background=True)
    assert not vectors_due(db, shop.library.settings)
    query = """
        SELECT sessions.id, vector FROM vectors JOIN messages ON messages.id = message JOIN sessions ON number = session
        WHERE sessions.id IN ('one', 'two') ORDER BY vectors.id
    """
    (first, vector), (second, other) = db.execute(query)
    assert (first, second, vector) == ("two", "one", other)
