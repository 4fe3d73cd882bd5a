"""Telling a short page from one whose content was held back."""

import re

from hindsift.i18n import tr
from hindsift.research.articles.article import Article, UnreadableError

_LONGEST_TEASER = 1500
_LONGEST_NOTICE = 300
_LONGEST_SHELL = 100
_SCRIPT = re.compile(r"<script\b.*?(?:</script|\Z)", re.IGNORECASE | re.DOTALL)
_PAYWALL_NOTICE = re.compile(
    r"(?:subscribe|subscription|sign in|log in|sign up|register|become a member|create an? (?:free )?account)"
    r"[^.<>]{0,40} to (?:continue reading|keep reading|read the (?:full|rest)|unlock this|read this (?:article|story))"
    r"|to (?:continue|keep) reading[^.<>]{0,40}(?:subscribe|sign in|log in|register)"
    r"|this (?:article|story|content|post) is (?:only |exclusively )?(?:available |reserved )?(?:for|to) "
    r"(?:paid |paying |our )?(?:subscribers|members)"
    r"|reached your (?:monthly )?(?:free )?(?:article limit|limit of free)|member-only story"
    r"|(?:订阅|付费|购买|开通会员|开通VIP|登录)后?(?:即可|可|才能|以)?(?:继续阅读|阅读全文|查看全文|解锁全文|阅读剩余)"
    r"|本文为(?:付费|会员|订阅)",
    re.IGNORECASE,
)
_PAYWALL_MARK = re.compile(r"""isAccessibleForFree["']\s*:\s*["']?[fF]alse""")
_SCRIPT_NOTICE = re.compile(
    r"(?:enable|turn on|activate) (?:javascript|js\b)|(?:requires?|needs?) javascript"
    r"|(?:not|n't) work[^.<>]{0,20} without javascript"
    r"|javascript (?:is (?:required|disabled|not available|needed)|must be|enabled)"
    r"|checking your browser|verify(?:ing)? (?:that )?you are (?:a )?human"
    r"|^\W*(?:loading|just a moment|please wait|加载中|正在加载)\W*$|(?:启用|开启|打开)\s*javascript",
    re.IGNORECASE,
)


def refuse_if_withheld(article: Article, html: str) -> None:
    """Only a short text is doubted: many whole articles also ask for a subscription or for scripts."""
    length = len(article.text.encode())  # in bytes, since a Chinese character says as much as three letters
    if length > _LONGEST_TEASER:
        return
    markup = _SCRIPT.sub("", html)
    if _PAYWALL_MARK.search(html) or _PAYWALL_NOTICE.search(markup):
        raise UnreadableError(
            tr("This page is behind a paywall or a sign-in. Open it in Live, and read that page instead."), "paywall"
        )
    only_asks = length < _LONGEST_NOTICE and _SCRIPT_NOTICE.search(article.text)
    is_shell = length < _LONGEST_SHELL and _SCRIPT_NOTICE.search(markup)
    if only_asks or is_shell or (not length and markup != html):
        raise UnreadableError(
            tr("This page needs scripts to show its text. Open it in Live, and read that page instead."), "scripts"
        )
