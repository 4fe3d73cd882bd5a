import json

from hypothesis import example, given
from hypothesis import strategies as st

from hindsift.sessions.grep.prefilter import may_hold, telling_word
from hindsift.text.folding import fold
from tests.support.logs import write_dsh

TEXT = st.text('aeEfiS é\u0301ﬁＡß𝐚"\\\n\x1b麦，Пп가\u1100\u1161\u11a8ㄱㅏｶﾞがか\u3099İ①', min_size=1, max_size=8)


@given(text=TEXT, start=st.integers(0, 7), escaped=st.booleans())
@example(text="cafe\u0301s", start=0, escaped=False)
def test_a_log_that_holds_a_term_is_never_ruled_out(tmp_path_factory, text, start, escaped):
    log = tmp_path_factory.getbasetemp() / "sifted.jsonl"
    log.write_bytes(json.dumps([text], ensure_ascii=escaped).encode())
    assert may_hold(log, telling_word(fold(text)[start:]))


def test_only_a_readable_log_without_the_word_is_ruled_out(tmp_path):
    log = write_dsh(tmp_path, "s", ["The Ferry — 渡轮，late"])
    assert [may_hold(log, word) for word in ("ferry", "渡轮", "quokka", "大麦")] == [True, True, False, False]
    assert may_hold(log, "quokka", [b"the ferry"])
    log.write_bytes(b"damaged")
    assert may_hold(log, "quokka")
    assert may_hold(tmp_path / "gone.jsonl", "quokka")
