"""The way out of the user's network: its proxy, and the certificates that it trusts."""

import ssl
import sys
import threading
import urllib.request
from collections.abc import Iterator, Mapping
from functools import cache
from urllib.parse import unquote, urlsplit

import certifi
import httpx
import truststore
from socksio import SOCKSError

from bench_pipeline.errors import InputError
from bench_pipeline.net.faults import PROXY_LOGIN, Blocked, Unreachable
from bench_pipeline.net.redaction import protect, redact
from bench_pipeline.net.service import is_loopback

VARIABLES = (
    *("http_proxy", "https_proxy", "all_proxy", "no_proxy"),
    *("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR"),
)
CANNOT_CONNECT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError)
_PROXY_SCHEMES = ("http", "https", "socks5", "socks5h")
_UNTRUSTED = (
    "If your network inspects secure connections, install its root certificate in the operating "
    "system, or name the PEM file in SSL_CERT_FILE, in the environment or the project's .env."
)

_loading = threading.Lock()


class Network:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment
        # Windows and macOS also keep proxies in their settings.
        self._proxies = urllib.request.getproxies()
        for scheme in ("http", "https", "all", "no"):
            name = f"{scheme}_proxy"
            if value := environment.get(name) or environment.get(name.upper()):
                self._proxies[scheme] = value.strip()

    def proxy_for(self, address: str) -> str | None:
        if (scheme := self._proxy_scheme(address)) is None:
            return None
        given = self._proxies[scheme]
        proxy = given if "://" in given else f"http://{given}"
        try:
            parts = urlsplit(proxy)
            valid = parts.scheme in _PROXY_SCHEMES and parts.hostname and parts.port != 0
            httpx.URL(proxy)
        except (ValueError, httpx.InvalidURL):
            valid = False
        if not valid:
            # The value may hold a password, so it is not quoted.
            raise InputError(
                f"{scheme.upper()}_PROXY is not a proxy's address. Write it as http://host:port or "
                "socks5://host:port, with any password percent-encoded."
            )
        if parts.password:
            protect(unquote(parts.password))
        return proxy

    def certificates(self) -> ssl.SSLContext:
        """Loaded once for all threads, as it takes longer than many a request."""
        with _loading:
            return _certificates(*map(self._environment.get, ("SSL_CERT_FILE", "SSL_CERT_DIR")))

    def fault(self, error: BaseException, address: str) -> Unreachable | Blocked:
        """What a failure to connect means, with its remedy."""
        detail = redact(str(error)).rstrip(".") or type(error).__name__
        for cause in _causes(error):
            if isinstance(cause, ssl.SSLCertVerificationError):
                why = getattr(cause, "verify_message", detail)
                return Blocked(f"its certificate is not trusted ({why})", _UNTRUSTED)
        if scheme := self._proxy_scheme(address):
            place = urlsplit(self.proxy_for(address) or "").netloc.rpartition("@")[2]
            why = f"no connection through the proxy {place} ({detail})"
            if detail.startswith("407") or "authentication" in detail or "password" in detail:
                return Blocked(why, PROXY_LOGIN)
            host = urlsplit(address).hostname
            remedy = f"Check {scheme.upper()}_PROXY, or list {host} in NO_PROXY."
            return Unreachable(why, remedy=remedy)
        remedy = (
            "Check the address and that the service is up. If your network needs a proxy, set "
            f"{urlsplit(address).scheme.upper()}_PROXY in the environment or in .env."
        )
        return Unreachable(
            f"no connection ({detail})", remedy="" if is_loopback(address) else remedy
        )

    def _proxy_scheme(self, address: str) -> str | None:
        parts = urlsplit(address)
        found = next((name for name in (parts.scheme, "all") if name in self._proxies), None)
        if found is None or is_loopback(address):
            return None
        exempt = self._proxies.get("no", "").lower().replace(",", " ").split()
        names = (f".{parts.hostname}", f".{parts.netloc}")
        endings = tuple(f".{host.lstrip('*.')}" for host in exempt)
        return None if "*" in exempt or any(name.endswith(endings) for name in names) else found


class NetworkTransport(httpx.BaseTransport):
    """Each request goes by its own address's proxy. httpx alone would not see those in `.env`."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._by_origin: dict[str, httpx.HTTPTransport] = {}

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        origin = f"{request.url.scheme}://{request.url.netloc.decode()}"
        if origin not in self._by_origin:
            trusted, proxy = self._network.certificates(), self._network.proxy_for(origin)
            of_proxy = trusted if proxy and proxy.startswith("https:") else None
            self._by_origin[origin] = httpx.HTTPTransport(
                verify=trusted, proxy=httpx.Proxy(proxy, ssl_context=of_proxy) if proxy else None
            )
        try:
            return self._by_origin[origin].handle_request(request)
        except SOCKSError as error:
            raise httpx.ProxyError(f"it is no SOCKS proxy: {error}") from None

    def close(self) -> None:
        for transport in self._by_origin.values():
            transport.close()


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


@cache
def _certificates(file: str | None, folder: str | None) -> ssl.SSLContext:
    """The system's, the public ones, which a bare container lacks, and the user's own."""
    context: ssl.SSLContext
    if sys.platform == "linux":
        # truststore would read the same files again for each connection, and add that to latency.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_default_certs()
    else:
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(certifi.where())
    try:
        if file or folder:
            context.load_verify_locations(file, folder)
    except OSError as error:
        raise InputError(
            f"SSL_CERT_FILE names {file}, which cannot be read as certificates "
            f"({error.strerror}). Give the path of a PEM file."
        ) from None
    return context
