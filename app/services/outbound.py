"""How the server reaches other servers over HTTPS: callbacks, the JWKS and other clusters."""

import logging
import ssl
from functools import cached_property
from urllib.request import getproxies, proxy_bypass

import httpx

from ..config import Config
from ..engine.errors import Invalid

logger = logging.getLogger(__name__)


class Outbound:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._proxy = _https_proxy()
        if config.outbound_ca_file or config.outbound_cert_file or config.outbound_key_file:
            # A bad file is refused at start, not at the first call.
            _ = self.tls

    @cached_property
    def tls(self) -> ssl.SSLContext:
        config, context = self._config, httpx.create_ssl_context()
        context.load_default_certs()
        try:
            if config.outbound_ca_file:
                context.load_verify_locations(config.outbound_ca_file)
        except OSError as error:
            raise Invalid(f"--outbound-ca-file must hold PEM certificates: {error}") from None
        try:
            if certificate := config.outbound_cert_file or config.outbound_key_file:
                # Without a password, OpenSSL would stop to ask for one on the terminal.
                context.load_cert_chain(certificate, config.outbound_key_file, password="")
        except OSError as error:
            raise Invalid(
                "--outbound-cert-file and --outbound-key-file must hold a PEM certificate and its "
                f"unencrypted key: {error}"
            ) from None
        return context

    def proxy_for(self, url: str) -> str | None:
        """HTTPS_PROXY, unless NO_PROXY lists the host. Plain HTTP always goes directly."""
        parsed = httpx.URL(url)
        if not self._proxy or parsed.scheme != "https" or proxy_bypass(parsed.netloc.decode()):
            return None
        return self._proxy


def _https_proxy() -> str | None:
    proxy = getproxies().get("https")
    if proxy is None or proxy.startswith(("http://", "https://")):
        return proxy
    if "://" not in proxy:
        return f"http://{proxy}"
    logger.warning("HTTPS_PROXY is not an http:// or https:// proxy, so it is not used")
    return None
