"""HTTP: connections, proxies, the address guard and fetching pages."""
