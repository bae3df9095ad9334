"""/ui: the dashboard and the browser module, as static files."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from fastapi import APIRouter, Request
from fastapi.responses import RedirectResponse, Response

from ..engine.errors import NotFound

router = APIRouter()

_PACKAGE = Path(__file__).resolve().parents[1]
_FOLDER = _PACKAGE / "ui"
# The npm package's source, which a wheel has among the dashboard's files.
_MODULE_FOLDER = _FOLDER if (_FOLDER / "tailrace.js").is_file() else _PACKAGE.parent / "sdk/js/src"
# Named here because the machine's own table, on Windows above all, may be wrong about scripts.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "cache-control": "no-cache",
    "content-security-policy": _POLICY,
    "x-content-type-options": "nosniff",
}


@cache
def _files() -> dict[str, Path]:
    """A request only ever picks from these, so no path of its own reaches the disk."""
    return {
        path.relative_to(folder).as_posix(): path
        for folder in {_FOLDER, _MODULE_FOLDER}
        for path in folder.rglob("*")
        if path.suffix in _MEDIA_TYPES
    }


def _file(request: Request, name: str) -> Response:
    if (path := _files().get(name)) is None:
        raise NotFound("There is no such file: the dashboard is at /ui.")
    content = path.read_bytes()
    headers = _HEADERS | {"etag": f'"{sha256(content).hexdigest()[:32]}"'}
    # A proxy that compresses makes the tag weak, and a cache may send several.
    known = request.headers.get("if-none-match", "").split(",")
    if {"*", headers["etag"]} & {tag.strip().removeprefix("W/") for tag in known}:
        return Response(status_code=304, headers=headers)
    return Response(content, headers=headers, media_type=_MEDIA_TYPES[path.suffix])


@router.api_route("/ui", methods=["GET", "HEAD"])
def dashboard(request: Request) -> Response:
    return _file(request, "index.html")


@router.api_route("/ui/{name:path}", methods=["GET", "HEAD"])
def dashboard_file(request: Request, name: str) -> Response:
    # The page's links are relative to /ui, so that it works under a proxy's prefix too.
    return RedirectResponse("../ui") if name in ("", "index.html") else _file(request, name)
