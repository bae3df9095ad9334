"""Opaque tokens that any node of this database can check, and nobody else can make."""

import hashlib
import hmac
from base64 import urlsafe_b64decode, urlsafe_b64encode

from ..store.database import Database
from ..store.namespaces import load_signing_secret

SIGNATURE_BYTES = 16


class Signer:
    """A token is URL-safe text. Its data can be read by its holder, but not changed."""

    _secret: bytes

    def __init__(self, database: Database) -> None:
        self._database = database

    async def load(self) -> None:
        self._secret = await load_signing_secret(self._database)

    def sign(self, purpose: str, data: bytes) -> str:
        message = b"%b\0%b" % (purpose.encode(), data)
        signature = hashlib.blake2b(message, key=self._secret, digest_size=SIGNATURE_BYTES).digest()
        return urlsafe_b64encode(signature + data).rstrip(b"=").decode()

    def verify(self, purpose: str, token: str) -> bytes | None:
        """The data that was signed for this purpose, or None for any other text."""
        try:
            data = urlsafe_b64decode(token + "==")[SIGNATURE_BYTES:]
        except ValueError:
            return None
        # Comparing whole tokens also refuses the other spellings that base64 allows.
        return data if hmac.compare_digest(self.sign(purpose, data), token) else None
