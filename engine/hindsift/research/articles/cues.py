"""Words in a page's markup and text that hint at what a part of it is for."""

import re
from functools import lru_cache
from typing import NamedTuple

# Matched against the start of each word in a box's tag, class, id and role.
ROLES = {
    "navigation": "nav menu breadcrumb crumb toolbar topbar skip dropdown",
    "header": "header masthead banner head hero",
    "footer": "foot copyright legal contentinfo bottom",
    "side": "side aside complementary widget rail",
    "comment": "comment disqus respond cmt",
    "related": "relat recommend popular trending more similar latest recent teaser suggest hot next prev also",
    "sharing": "share sharing social follow like vote reaction rating feedback",
    "promotion": "ad$ ads advert sponsor promo newsletter subscri signup cta donat paywall",
    "overlay": "modal popup cookie consent dialog overlay tooltip gdpr login",
    "byline": "author byline bio avatar user profile member poster",
    "meta": "meta date time info stat tag$ tags categor label badge count",
    "caption": "caption figcaption credit",
    "picture": "figure gallery image img photo media video slide carousel",
    "controls": "button btn action control pagina pager pagin form search filter tool edit",
    "signature": "sig$ signature",
    "quotation": "quote blockquote tweet",
    "contents": "toc tableofcontents",
    "main": "main",
    "article": "article entry story",
    "body": "content body text txt detail",
    "prose": "markdown prose rich cooked wysiwyg rst docs doc$ documentation articlebody bbwrapper md$ parser",
    "post": "post message msg answer reply replies topic thread question floor",
    "listing": "card item grid list$ product",
    "title": "title headline heading subject subtitle dek standfirst lead summary excerpt intro",
    "note": "note admonition callout alert warning faq accordion details",
    "code": "code highlight pre$ syntax example",
    "table": "table$",
    "list": "ul$ ol$ dl$",
}
_ROLE = re.compile("|".join(f"({words.replace(' ', '|')})" for words in ROLES.values()))
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")

# Matched in the opening of a piece's text, in lower case.
WORDINGS = {
    "legal": "© copyright reserved privacy terms cookie cookies disclaimer trademark 版权 声明 转载 备案",
    "appeal": "subscribe newsletter follow click sign login register share facebook twitter email contact advertisement"
    " 关注 登录 注册 分享 扫码 点击 下载 收藏",
    "onward": "related read more next previous also recommended popular back top 相关 推荐 上一 下一 更多 返回",
    "posting": "posted joined posts reply replies quote wrote said edited ago pm views likes comments member thanks"
    " 发表 回复 积分 楼主 帖子 评论 引用",
    "credit": "photo image getty credit source reporting editing updated published author by 来源 编辑 作者 记者",
    "speaker": "i my me 我",
}
_WORDING_OF = {word: place for place, words in enumerate(WORDINGS.values()) for word in words.split()}
_WORD = re.compile("|".join(["[a-z]+", *(word for word in _WORDING_OF if not word.isascii())]))

_THREAD_ADDRESS = re.compile(
    r"forum|(?:/|show|view)threads?[/.?-]|(?:view|show)topic|/topic[/-]|/questions?/|/discussions?/|//(?:discuss|communit|bbs|ask)"
    r"|//(?:answers|boards?|talk|tieba)\.|/bbs/|/t/|/comments/|/(?:issues|pull)/\d|/item\?id="
)
_THREAD_MARKUP = re.compile(
    r"discourse-|xenforo|phpbb|vbulletin|discuz|flarum|postbit|bbwrapper|postcell|ipscomment|itemcomment|post_wrapper"
    r"|postprofile|postmessage|forumpost|forum-post|lia-message|bbp-reply|topic-body|post_body|comtr\b|accepted-answer"
)
_DOCUMENTATION_ADDRESS = re.compile(r"docs?\b|documentation|manual|reference|guide|tutorial|learn|wiki|developer|/api")
_STORY_ADDRESS = re.compile(r"/20\d\d[/-]?[01]\d|news|blog|/articles?/|/story/")
_DECLARED_TYPES = (re.compile(r'"@type"\s*:\s*\[?\s*"(\w+)'), re.compile(r"schema\.org/(\w+)"))
_THREAD_TYPES = {"DiscussionForumPosting", "QAPage"}
_STORY_TYPES = {"Article", "NewsArticle", "BlogPosting", "ReportageNewsArticle"}
_SHOP_TYPES = {"Product", "Offer", "CollectionPage", "ItemList"}


class Genre(NamedTuple):
    """For each kind of page, how many signs of it there are."""

    thread: int
    story: int
    documentation: int
    shop: int


def genre_of(html: str, url: str, names: str) -> Genre:
    """`names` are all the classes and ids in the page."""
    address, types = url.lower(), {name for pattern in _DECLARED_TYPES for name in pattern.findall(html)}
    signs = (
        (_THREAD_ADDRESS.search(address), types & _THREAD_TYPES, _THREAD_MARKUP.search(names.lower())),
        (_STORY_ADDRESS.search(address), types & _STORY_TYPES, "article:published_time" in html),
        (_DOCUMENTATION_ADDRESS.search(address),),
        (types & _SHOP_TYPES, "price" in names, "cart" in names),
    )
    return Genre(*(sum(map(bool, found)) for found in signs))


@lru_cache(maxsize=4096)
def _role_of(word: str) -> int | None:
    found = _ROLE.match(word.lower())
    return found.lastindex - 1 if found and found.lastindex else None


def roles_in(names: str) -> list[int]:
    # Docutils writes a footnote as an aside, but it is neither a sidebar nor a footer.
    names = "note" if names.startswith("aside") and "footnote" in names else names
    return list({role for word in _NAME_WORD.findall(names[:300]) if (role := _role_of(word)) is not None})


def wordings_in(text: str) -> list[int]:
    return [_WORDING_OF[word] for word in _WORD.findall(text[:90].lower()) if word in _WORDING_OF]
