"""What may stand between a client and its server: TLS, and proxies on either side."""

import logging
import os
import re
from ssl import SSLContext, create_default_context
from urllib.request import getproxies, proxy_bypass

from yarl import URL

from tailrace.errors import ApiError, TailraceError, UnreachableError

logger = logging.getLogger("tailrace")

# No route has this path. It becomes one, which any caller may read, if a proxy decodes it.
DECODING_PROBE = "/api/v1%2Fnamespaces?page_size=1"

_PAGE_TITLE = re.compile(rb"<title>([ -;=-~]{1,100})</title>")


def tls_from_environment() -> SSLContext | None:
    """None unless TAILRACE_CA_FILE, TAILRACE_CERT_FILE or TAILRACE_KEY_FILE is set."""
    ca, cert, key = (os.environ.get(f"TAILRACE_{it}_FILE") or None for it in ("CA", "CERT", "KEY"))
    if not (ca or cert or key):
        return None
    context = create_default_context()
    try:
        if ca:
            context.load_verify_locations(ca)
    except OSError as error:
        raise TailraceError(f"TAILRACE_CA_FILE must name a PEM file: {ca}: {error}") from None
    try:
        if certificate := cert or key:
            # Without a password, OpenSSL would stop to ask for one on the terminal.
            context.load_cert_chain(certificate, key, password="")
    except OSError as error:
        raise TailraceError(
            "TAILRACE_CERT_FILE and TAILRACE_KEY_FILE must name a PEM certificate and its "
            f"unencrypted key: {error}"
        ) from None
    return context


def proxy_from_environment(url: str) -> str | None:
    """HTTPS_PROXY, unless NO_PROXY lists the host. Plain HTTP always goes directly."""
    parsed = URL(url)
    if parsed.scheme != "https" or proxy_bypass(parsed.host_port_subcomponent or ""):
        return None
    proxy = getproxies().get("https")
    if proxy and "://" in proxy and not proxy.startswith(("http://", "https://")):
        logger.warning("HTTPS_PROXY is not an http:// or https:// proxy, so it is not used.")
        return None
    return proxy


def decoding_proxy(url: str) -> ApiError:
    message = (
        f"A proxy at {url} turns %2F into /, so an id with a slash would name something else. "
        "Make it pass the path on unchanged, as docs/proxies.md shows for nginx."
    )
    return ApiError(message, status=421, code="failed_precondition", reason="proxy_decodes_path")


def untrusted_certificate(url: str, cause: object) -> ApiError:
    message = (
        f"The certificate of {url} is not trusted: {cause}. "
        "If it is from a private authority, name that in TAILRACE_CA_FILE."
    )
    error = UnreachableError(message)
    error.reason = "untrusted_certificate"
    return error


def foreign_problem(url: str, status: int, location: str | None, page: bytes) -> dict[str, str]:
    """An error object for an answer that did not come from a Tailrace server."""
    if status == 413:
        message = (
            f"A proxy at {url} refused the request as too large. "
            "Let it take 32 MiB: in nginx, set client_max_body_size 32m."
        )
        return {"code": "resource_exhausted", "reason": "proxy_body_limit", "message": message}
    message = f"{url} answered {status}, and not as a Tailrace server does."
    if location:
        message += f" It redirects to {location!r:.200}."
    elif title := _PAGE_TITLE.search(page):
        message += f' Its page says "{title[1].decode()}".'
    return {"code": "unknown", "reason": "unknown", "message": message}
