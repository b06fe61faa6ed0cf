"""From data to HTML. Everything is escaped, and crawled text is never marked as safe."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache, partial
from typing import Any
from urllib.parse import quote, unquote, urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from focused.dashboard.languages import language_of, translate
from focused.dashboard.tabs import find_file
from focused.language.display import printable
from focused.records.errors import FieldError
from focused.records.urls import SCHEMES


def render(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    language = language_of(request)
    query = dict(request.query_params)

    def here(**changes: object) -> str:
        """This page's address, with other parameters."""
        return "?" + urlencode({name: value for name, value in (query | changes).items() if value})

    response = HTMLResponse(_environment(language).get_template(template).render(values, here=here), status)
    if query.get("lang") == language:
        response.set_cookie("focused-language", language, max_age=365 * 86400, samesite="lax")
    return response


def problem(request: Request, status: int, message: str, mistake: FieldError | None = None) -> Response:
    if request.url.path.startswith("/api/"):
        texts = {"detail": message} | ({"problem": mistake.problem} if mistake else {})
        said = {name: printable(translate(language_of(request), text)) for name, text in texts.items()}
        return JSONResponse(said | ({"field": printable(mistake.field)} if mistake else {}), status)
    return render(request, "problem.html", status, code=status, message=message)


@cache
def _environment(language: str) -> Environment:
    environment = Environment(
        loader=FunctionLoader(lambda name: file.read_text("utf-8") if (file := find_file("templates", name)) else None),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.globals |= {"_": partial(translate, language), "language": language}
    environment.filters |= {
        "number": "{:,}".format,
        "percent": "{:.0%}".format,
        "sentence": lambda text: text[:1].upper() + text[1:],
        "segment": partial(quote, safe=""),
        "address": lambda url: unquote(url.partition("://")[2]).removesuffix("/"),
        "web_url": lambda url: url if url.startswith(SCHEMES) else "",
        "moment": _moment,
        "marked": marked,
        "duration": _duration,
    }
    return environment


def _duration(seconds: float | None) -> str:
    """As a field for a length of time reads it back."""
    if seconds is None:
        return ""
    size, unit = next((each for each in ((86400, "d"), (3600, "h"), (60, "m")) if not seconds % each[0]), (1, "s"))
    return f"{seconds / size:.15g}{unit}"


def _moment(when: datetime) -> Markup:
    """The script turns it into the reader's own time."""
    return Markup('<time datetime="{}">{}</time>').format(when.isoformat(), f"{when:%Y-%m-%d %H:%M} UTC")


def marked(text: str, spans: Sequence[tuple[int, int]]) -> Markup:
    text, html, done = printable(text), Markup(), 0
    for start, end in spans:
        html += Markup("{}<mark>{}</mark>").format(text[done:start], text[start:end])
        done = end
    return html + text[done:]
