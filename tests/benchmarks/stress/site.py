"""Pages with known facts, and providers that lead to them."""

import zlib
from functools import partial

from hindsift.web.options import DEEP_PROVIDERS
from tests.support.loopback import Reply
from tests.support.providers import ROUTES, serve, unpaced

PAGES = 120
PROVIDER_DELAYS = {"searxng": 0.01, "tavily": 0.03, "duckduckgo": 0.06}
_THINGS = ["harbour", "ferry", "lighthouse", "dredger", "breakwater", "pilot boat", "slipway"]
_DEEDS = ["was inspected", "needs repainting", "stayed in service", "changed hands", "was described at length"]


def fact(number, berths=None):
    return f"The marina of district {number} has {berths or 400 + number} berths."


def sentences(count):
    return [
        f"The {_THINGS[n % 7]} of ward {n} {_DEEDS[n % 5]} during the season, as the keeper wrote in report {n * 3}."
        for n in range(count)
    ]


def page(number, paragraphs=30):
    lines = sentences(paragraphs * 3)
    body = [" ".join(lines[at : at + 3]) for at in range(0, len(lines), 3)]
    body.insert(len(body) * 2 // 3, fact(number))
    title = f"Marina {number}"
    return (
        f"<html><head><title>{title}</title></head><body><nav><a href='/'>Home</a></nav><article><h1>{title}</h1>"
        + "".join(f"<p>{text}</p>" for text in body)
        + "</article><footer>All rights reserved.</footer></body></html>"
    )


def page_url(site, number):
    return f"{site}/marinas/{number}"


def numbers_for(query, count=6):
    return [(zlib.crc32(query.encode()) + step * 7) % PAGES for step in range(count)]


def serve_site(server, settings, delays=PROVIDER_DELAYS, count=6, paragraphs=30):
    def results(query):
        return [(page_url(server.url, n), f"Marina {n}", f"{query}. {fact(n)}") for n in numbers_for(query, count)]

    server.routes |= {page_url("", number): page(number, paragraphs) for number in range(PAGES)}
    server.routes["/slow"] = Reply(page(0), delay=3)
    settings.set(DEEP_PROVIDERS, list(delays))
    unpaced(settings, *delays)
    for name, delay in delays.items():
        serve(server, name, results, delay)
        path = ROUTES[name][0]
        server.routes[path] = partial(_unless_cut_short, server.routes[path])


def _unless_cut_short(answer, request):
    """A search can be cancelled between its request's head and body."""
    return answer(request) if len(request.body) == int(request.headers.get("Content-Length", 0)) else Reply(status=400)
