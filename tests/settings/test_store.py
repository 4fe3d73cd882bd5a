import pytest

from hindsift.errors import InputError
from hindsift.settings.registry import all_settings, setting_named
from hindsift.settings.store import Setting, Settings

COUNT = Setting("test.count", 10, "Count", bounds=(1, 50))
HOSTS = Setting("test.hosts", [], "Hosts")
SWITCH = Setting("test.switch", False, "Switch")


def test_a_change_reaches_another_reader_and_is_private(home):
    reader = Settings(home)
    assert reader.get(COUNT) == 10
    Settings(home).set(COUNT, 20)
    assert reader.get(COUNT) == 20
    assert reader.path.stat().st_mode & 0o077 == 0
    Settings(home).reset(COUNT)
    assert reader.get(COUNT) == 10


@pytest.mark.parametrize(
    ("setting", "typed", "value"),
    [
        (COUNT, " 12 ", 12),
        (COUNT, "１２", 12),
        (SWITCH, "On", True),
        (HOSTS, "a, b，c", ["a", "b", "c"]),
        (HOSTS, '["a,b"]', ["a,b"]),
        (HOSTS, "[::1]", ["[::1]"]),
        (HOSTS, "", []),
    ],
)
def test_values_as_typed(setting, typed, value):
    assert setting.parse(typed) == value


@pytest.mark.parametrize(("setting", "typed"), [(COUNT, "51"), (COUNT, "ten"), (SWITCH, "maybe"), (HOSTS, '["a", 1]')])
def test_a_bad_value_is_refused_by_name(setting, typed):
    with pytest.raises(InputError, match=setting.key):
        setting.parse(typed)


def test_a_damaged_file_is_named_and_left_alone(settings):
    settings.path.write_text("{oops")
    with pytest.raises(InputError, match=r"settings\.json"):
        settings.set(COUNT, 3)
    assert settings.path.read_text() == "{oops"


def test_a_file_saved_by_notepad_reads_the_same(settings):
    settings.path.write_text('{\r\n"test.count": 7\r\n}', encoding="utf-8-sig")
    assert settings.get(COUNT) == 7


def test_declarations_are_unique_and_accept_their_own_defaults():
    declared = all_settings()
    assert len({setting.key for setting in declared}) == len(declared)
    assert [setting.check(setting.default) for setting in declared] == [setting.default for setting in declared]


def test_a_misspelt_key_gets_a_suggestion():
    with pytest.raises(InputError, match=r"window\.theme"):
        setting_named("window.them")
