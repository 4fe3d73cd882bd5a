"""Refuse and record any connection beyond loopback. On PYTHONPATH, this guards child processes too."""

import ipaddress
import os
import sys


def _is_loopback(host):
    if isinstance(host, bytes):
        host = host.decode()
    if host in (None, "", "localhost"):
        return True
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _guard(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if not _is_loopback(host):
        with open(os.environ["HINDSIFT_TEST_ESCAPES"], "a", encoding="utf-8") as record:
            print(event, host, file=record)
        raise PermissionError(f"tests may not reach {host}")


sys.addaudithook(_guard)
