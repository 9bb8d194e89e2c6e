"""The HTTP client with which a member reaches a ladder, under this machine's proxy and certificate settings."""

import os
import re
import ssl
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx

from arena.errors import InputError

_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")
_SILENCE_SECONDS = 60


def is_local(url: str) -> bool:
    return bool(_LOOPBACK.fullmatch(urlsplit(url).hostname or ""))


def client_for(url: str, token: str) -> httpx.Client:
    """httpx is not left to read the proxy settings, since it fails on some that other programs take."""
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    try:
        return httpx.Client(
            headers=headers, timeout=_SILENCE_SECONDS, proxy=_proxy_for(url), verify=_certificates(url), trust_env=False
        )
    except (ValueError, httpx.InvalidURL):  # Its words may quote a password.
        raise InputError(
            "The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY is not an http, https or socks5 address."
            f" Correct it, or put {urlsplit(url).hostname} in NO_PROXY."
        ) from None


def _proxy_for(url: str) -> str | None:
    parts = urlsplit(url)
    if is_local(url) or proxy_bypass(parts.netloc):
        return None
    proxies = getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy:
        return None
    if "://" not in proxy:
        return f"http://{proxy}"
    return re.sub("^socks://", "socks5://", proxy)  # As desktops write it.


def _certificates(url: str) -> ssl.SSLContext:
    if urlsplit(url).scheme != "https":
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Never used, so none need be loaded.
    try:
        return httpx.create_ssl_context()
    except OSError as error:
        named = os.environ.get("SSL_CERT_FILE", "")
        problem = f"SSL_CERT_FILE names {named}, whose certificates cannot be read ({error.strerror})"
        raise InputError(f"{problem}. Correct that variable, or unset it.") from None
