"""Bearer tokens as an identity provider would make them."""

import time

import jwt

SECRET = "a secret for tests, of 32 bytes or more"


def token(*permissions, key=SECRET, algorithm="HS256", key_id=None, **claims):
    claims = {"permissions": list(permissions), "exp": int(time.time()) + 3600} | claims
    present = {name: value for name, value in claims.items() if value is not None}
    return jwt.encode(present, key, algorithm, {"kid": key_id} if key_id else None)


def bearer(text):
    return {"Authorization": f"Bearer {text}"}
