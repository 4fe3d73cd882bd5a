"""The one place where the Markdown parser is configured. Each call makes a parser, which threads may share."""

from markdown_it import MarkdownIt

from hindsift.text.chat_markdown import add_chat_rules


class _AddressKeepingParser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


def document_parser() -> MarkdownIt:
    """CommonMark with GitHub's tables and strikethrough, as a viewer reads a file. HTML in the text is markup."""
    return MarkdownIt("commonmark").enable(["table", "strikethrough"])


def message_parser(escaped: bool = False) -> MarkdownIt:
    """For what agents write. HTML stays text, and so do paths, formulas and other marks that were not meant as markup.

    `escaped` is for Hindsift's own Markdown, in which every backslash is an escape.
    """
    parser = _AddressKeepingParser("js-default", {"html": False})
    if not escaped:
        add_chat_rules(parser)
    parser.parse("*Compile* the rules once,\nbefore threads share them.")
    return parser
