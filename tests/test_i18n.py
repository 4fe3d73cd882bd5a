from hindsift import i18n
from hindsift.errors import os_reason
from hindsift.i18n import pack_message, tr, unpack_message


def test_a_stored_message_is_shown_whole_in_the_readers_language(monkeypatch):
    denied = os_reason(PermissionError(13, "Permission denied"))
    packed = pack_message(tr("Cannot read {path}: {reason}.", path=["{odd}"], reason=denied))
    chinese = {"Cannot read {path}: {reason}.": "无法读取 {path}：{reason}。", "Permission denied": "没有权限"}
    monkeypatch.setattr(i18n, "_translate", chinese.__getitem__)
    assert unpack_message(packed) == "无法读取 ['{odd}']：没有权限。"
