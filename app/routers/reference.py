"""/docs: Swagger UI over the OpenAPI document, served from this machine with no CDN."""

from importlib.resources import files

from fastapi import APIRouter
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import FileResponse, HTMLResponse

from ..engine.errors import NotFound

router = APIRouter()

_ASSETS = {
    "swagger-ui-bundle.js": "text/javascript",
    "swagger-ui.css": "text/css",
    "favicon.png": "image/png",
}


@router.api_route("/docs", methods=["GET", "HEAD"])
async def reference_page() -> HTMLResponse:
    return get_swagger_ui_html(
        title="Tailrace API",
        openapi_url="openapi.json",
        swagger_js_url="docs/swagger-ui-bundle.js",
        swagger_css_url="docs/swagger-ui.css",
        swagger_favicon_url="docs/favicon.png",
        swagger_ui_parameters={"validatorUrl": None, "displayOperationId": True},
    )


@router.api_route("/docs/{name}", methods=["GET", "HEAD"])
async def reference_asset(name: str) -> FileResponse:
    if name not in _ASSETS:
        raise NotFound("There is no such file: the API reference is at /docs.")
    return FileResponse(str(files("fastapi_offline") / "static" / name), media_type=_ASSETS[name])
