"""Which proxy a request goes through."""

import re
from urllib.request import getproxies, proxy_bypass

from hindsift.text.urls import host_of
from hindsift.web.http.guard import is_loopback


def proxy_for(url: str, chosen: str) -> str | None:
    """`chosen` is the proxy setting. This can block: some systems look the host up to apply their exceptions."""
    host = host_of(url)
    if chosen == "none" or is_loopback(host):
        return None
    proxy = chosen
    if not proxy:
        system = getproxies()
        proxy = system.get(url.partition(":")[0].lower()) or system.get("all") or ""
        if not proxy and "socks" in system:  # how macOS reports a SOCKS proxy
            proxy = "socks://" + system["socks"].rpartition("://")[2]
        if not proxy or proxy_bypass(host):
            return None
    # GNOME writes socks:// and Windows socks4:// for what are SOCKS 5 proxies, which httpx spells otherwise.
    return re.sub(r"(?i)^socks4?://", "socks5://", proxy if "://" in proxy else f"http://{proxy}")
