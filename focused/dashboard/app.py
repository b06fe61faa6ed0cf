"""The web application: the API, the pages and their static files, behind the guard."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import PurePath

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from focused import __version__
from focused.dashboard import pages
from focused.dashboard.api import exports, reading, running, steering, topics, watching
from focused.dashboard.api.shared import Problem
from focused.dashboard.guard import Guard
from focused.dashboard.rendering import problem
from focused.dashboard.tabs import find_file
from focused.records.errors import FieldError, FocusedError
from focused.records.feature import parts
from focused.service.crawls import Crawls
from focused.service.errors import Conflict, NotFound
from focused.topics.fields import in_plain_words

_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def make_app(crawls: Crawls, token: str | None = None) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        yield
        crawls.close()

    app = FastAPI(
        title="focused",
        version=__version__,
        description="Start, watch, steer and read crawls. With a token, send `Authorization: Bearer TOKEN`.",
        docs_url=None,  # FastAPI's documentation pages load their scripts from other hosts
        redoc_url=None,
        lifespan=lifespan,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.crawls = crawls
    for router in (
        running.router,
        watching.router,
        steering.router,
        topics.router,
        reading.router,
        exports.router,
        *(tab.api for tab in parts("tab")),
    ):
        app.include_router(router, prefix="/api", responses={"4XX": {"model": Problem}})
    for router in (pages.router, *(tab.pages for tab in parts("tab"))):
        app.include_router(router, include_in_schema=False)
    app.get("/static/{name}", include_in_schema=False)(_static)
    for kind in (FocusedError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    app.middleware("http")(Guard(token))
    return app


def _static(name: str) -> Response:
    if (file := find_file("static", name)) is None:
        raise NotFound("there is no such page")
    media_type = _MEDIA_TYPES.get(PurePath(name).suffix)
    return Response(file.read_bytes(), media_type=media_type, headers={"cache-control": "max-age=300"})


def _explain(request: Request, error: Exception) -> Response:
    """Every error is one line."""
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        name = next((part for part in first["loc"][1:] if isinstance(part, str)), "")
        message = first["msg"].removeprefix("Value error, ")
        message = f"{name}: {message}" if name else message
        return problem(request, 422, message, FieldError(name, in_plain_words(first)) if name else None)
    if isinstance(error, HTTPException):
        return problem(
            request, error.status_code, "there is no such page" if error.status_code == 404 else error.detail
        )
    assert isinstance(error, FocusedError)
    status = 404 if isinstance(error, NotFound) else 409 if isinstance(error, Conflict) else 400
    return problem(request, status, error.words(), error if isinstance(error, FieldError) else None)
