"""Who is calling, and what they may do: bearer JWTs, and read tokens for browsers."""

import hashlib
import json
import math
import struct
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from enum import IntEnum
from typing import TYPE_CHECKING, Any, TypeGuard

from ..config import Config
from ..engine.errors import Invalid, PermissionDenied, Unauthenticated
from .outbound import Outbound
from .signing import Signer

# Imported when first used: it takes 9 MB, and a server with no key checks no token.
if TYPE_CHECKING:
    from jwt import PyJWK

EVERY_NAMESPACE = "*"
DEFAULT_CLAIM = "permissions"
MAX_REMEMBERED_TOKENS = 1024
# So that a key taken out of the JWKS stops working even for a token in constant use.
REMEMBER_SECONDS = 60
# How far ahead of this machine's clock an issuer's may run.
CLOCK_SKEW_SECONDS = 60

_READ_TOKEN_PREFIX = "trr_"
_READ_TOKEN_PURPOSE = "read token"
_EXPIRY = struct.Struct("!d")
_DIGEST_BYTES = 16

StreamPath = Sequence[str | None]


class Access(IntEnum):
    """Each level includes those before it."""

    READ = 1
    WRITE = 2
    ADMIN = 3
    SYSTEM = 4


_GRANTS = {"read": Access.READ, "write": Access.WRITE, "admin": Access.ADMIN}


@dataclass(frozen=True, slots=True)
class Principal:
    levels: Mapping[str, Access]
    expire_time: float = math.inf
    """In seconds since the epoch."""
    sources: frozenset[bytes] | None = None
    """Set for a read token, which has no levels: digests of the streams that it may read."""

    def may(self, access: Access, namespace: str) -> bool:
        levels = self.levels
        return levels.get(EVERY_NAMESPACE, 0) >= access or levels.get(namespace, 0) >= access

    def require(self, access: Access, namespace: str | None) -> None:
        """A read outside any namespace is open to all callers, and shows each only their own."""
        if namespace is None and access is Access.READ:
            return
        if not self.may(access, namespace or EVERY_NAMESPACE):
            needed = "*:admin" if access is Access.SYSTEM else f"{namespace}:{access.name.lower()}"
            message = f"This call needs the permission {needed!r:.300} in the token."
            if not self.levels and self.sources is None:
                message += " It has none in the claim that --auth-permissions-claim names."
            raise PermissionDenied(message)

    def may_read(self, namespace: str, streams: Iterable[StreamPath]) -> bool:
        return all(_digest(namespace, stream) in (self.sources or ()) for stream in streams)


_ANYONE = Principal({EVERY_NAMESPACE: Access.SYSTEM})


def token_expired() -> Unauthenticated:
    return Unauthenticated("The token has expired: get a new one.", reason="token_expired")


def is_read_token(token: str | None) -> TypeGuard[str]:
    return token is not None and token.startswith(_READ_TOKEN_PREFIX)


def _grant(permission: object) -> tuple[str, Access] | None:
    namespace, _, level = str(permission).rpartition(":")
    if not (namespace and namespace.isprintable()) or level not in _GRANTS:
        return None
    return namespace, Access.SYSTEM if permission == "*:admin" else _GRANTS[level]


def make_token(config: Config, permissions: Sequence[str], ttl: timedelta) -> str:
    if config.auth_secret is None:
        raise Invalid("Give the server's secret with --auth-secret or TAILRACE_AUTH_SECRET.")
    for permission in permissions:
        if _grant(permission) is None:
            raise Invalid(
                f"{permission!r} is not a permission: write NAMESPACE:read, :write or :admin."
            )
    claims = {
        next(iter(config.auth_permissions_claim), DEFAULT_CLAIM): list(permissions),
        "exp": math.ceil(time.time() + ttl.total_seconds()),
        "aud": config.auth_audience,
        "iss": config.auth_issuer,
    }
    present = {name: value for name, value in claims.items() if value is not None}
    import jwt

    return jwt.encode(present, config.auth_secret.get_secret_value(), "HS256")


def _digest(namespace: str, stream: StreamPath) -> bytes:
    """Streams go into a token as digests, so that 100 long names still fit in a URL."""
    return hashlib.sha256(json.dumps([namespace, *stream]).encode()).digest()[:_DIGEST_BYTES]


class Authenticator:
    def __init__(self, config: Config, signer: Signer, outbound: Outbound) -> None:
        self._config = config
        self._open = not config.requires_token
        self._signer = signer
        self._remembered: dict[str, tuple[Principal, float]] = {}
        self._keys = None
        if url := config.auth_jwks_url:
            from .jwks import KeySet

            self._keys = KeySet(url, outbound, on_change=self._remembered.clear)

    async def identify(self, token: str | None) -> Principal:
        if is_read_token(token):
            principal = self._read_token_holder(token)
        elif self._open:
            return _ANYONE
        elif not token:
            raise Unauthenticated("This server needs a token: send `Authorization: Bearer TOKEN`.")
        else:
            principal = await self._jwt_holder(token)
        if principal.expire_time <= time.time():
            raise token_expired()
        return principal

    def make_read_token(
        self, namespace: str, streams: Iterable[StreamPath], expire_time: float
    ) -> str:
        digests = sorted({_digest(namespace, stream) for stream in streams})
        data = _EXPIRY.pack(expire_time) + b"".join(digests)
        return _READ_TOKEN_PREFIX + self._signer.sign(_READ_TOKEN_PURPOSE, data)

    def _read_token_holder(self, token: str) -> Principal:
        data = self._signer.verify(_READ_TOKEN_PURPOSE, token.removeprefix(_READ_TOKEN_PREFIX))
        if data is None:
            raise Unauthenticated("This read token was altered, or made by another cluster.")
        starts = range(_EXPIRY.size, len(data), _DIGEST_BYTES)
        digests = frozenset(data[start : start + _DIGEST_BYTES] for start in starts)
        return Principal({}, _EXPIRY.unpack_from(data)[0], digests)

    async def _jwt_holder(self, token: str) -> Principal:
        principal, until = self._remembered.get(token, (None, 0.0))
        if principal is None or until < time.monotonic():
            principal = _principal_of(
                await self._claims(token), self._config.auth_permissions_claim
            )
            if len(self._remembered) >= MAX_REMEMBERED_TOKENS:
                self._remembered.clear()
            self._remembered[token] = principal, time.monotonic() + REMEMBER_SECONDS
        return principal

    async def _claims(self, token: str) -> dict[str, Any]:
        import jwt

        config = self._config
        try:
            key, algorithm = await self._key_for(jwt.get_unverified_header(token))
            return jwt.decode(
                token,
                key,
                [algorithm],
                options={"require": ["exp"], "verify_aud": config.auth_audience is not None},
                audience=config.auth_audience,
                issuer=config.auth_issuer,
                leeway=CLOCK_SKEW_SECONDS,
            )
        except jwt.ExpiredSignatureError:
            raise token_expired() from None
        except (jwt.PyJWTError, TypeError, OverflowError, RecursionError) as error:
            raise Unauthenticated(f"The token is not valid: {error!s:.200}.") from None

    async def _key_for(self, header: dict[str, Any]) -> tuple["str | PyJWK", str]:
        """The key decides the algorithm. A token's own `alg` only picks among our keys."""
        secret = self._config.auth_secret
        if self._keys is not None and (secret is None or header.get("alg") != "HS256"):
            key = await self._keys.find(header.get("kid"), header.get("alg"))
            return key, key.algorithm_name
        assert secret is not None
        return secret.get_secret_value(), "HS256"


def _principal_of(claims: dict[str, Any], claim_names: Sequence[str]) -> Principal:
    if claim_names:
        permissions = [entry for name in claim_names for entry in _entries(claims, name)]
    elif not isinstance(permissions := claims.get(DEFAULT_CLAIM, []), list):
        raise Unauthenticated('The permissions claim must be a list, like ["orders:write"].')
    # Entries meant for other services are skipped. Sorting lets the highest level win.
    grants = sorted(grant for grant in map(_grant, permissions) if grant is not None)
    return Principal(dict(grants), float(min(int(claims["exp"]), 2**40)))


def _entries(claims: dict[str, Any], name: str) -> list[Any]:
    """A list, or words as in `scope`. A dot leads into an object, unless it is part of a key."""
    match claims.get(name):
        case list(entries):
            return entries
        case str(words):
            return words.split()
    for key, inner in claims.items():
        if isinstance(inner, dict) and name.startswith(f"{key}."):
            return _entries(inner, name.removeprefix(f"{key}."))
    return []
