from hindsift.text.words import is_chinese, sentence_spans, terms


def sentences(text):
    return [text[start:end] for start, end in sentence_spans(text)]


def test_sentences_end_where_people_end_them():
    text = "Dr. Wu uses Python 3.11, e.g. Daily. “Does it work?” 可以。真的！\n1. Last item"
    assert sentences(text) == [
        "Dr. Wu uses Python 3.11, e.g. Daily.",
        "“Does it work?”",
        "可以。",
        "真的！",
        "1. Last item",
    ]


def test_leader_dots_are_one_sentence():
    text = "Contents" + "." * 200_000 + "7"
    assert sentences(text) == [text]


def test_terms_in_both_languages():
    assert terms("The C++ libraries of 连接池") == ["c++", "library", "连接", "接池"]
    assert (is_chinese("用 asyncio 的时候报错"), is_chinese("The 道 of programming, in brief")) == (True, False)


def test_a_short_month_ends_no_sentence():
    assert sentences("Released on Apr. 24, 2024. It works.") == ["Released on Apr. 24, 2024.", "It works."]
