"""The built-in providers, in their default order."""

from hindsift.web.providers import (
    arxiv,
    bing,
    brave,
    deepseek,
    duckduckgo,
    exa,
    github,
    molasearch,
    parallel,
    searxng,
    stackexchange,
    tavily,
    wikipedia,
    zai,
)

PROVIDERS = {
    module.PROVIDER.name: module.PROVIDER
    for module in (
        searxng,
        tavily,
        duckduckgo,
        bing,
        exa,
        brave,
        deepseek,
        zai,
        parallel,
        molasearch,
        github,
        stackexchange,
        wikipedia,
        arxiv,
    )
}
