"""The HTTP service. It logs no request, since paths and errors may hold users' text."""

import logging
from collections.abc import Callable
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from starlette.requests import ClientDisconnect

from unstated.analysis import Failure
from unstated.analyzer import Analyzer
from unstated.document import Document
from unstated.errors import InputError, UnstatedError
from unstated.rendering import viewer
from unstated.support import json_values, limits
from unstated.support.threads import Checkpoint
from unstated.web import schemas
from unstated.web.assets import Assets
from unstated.web.shutdown import QuietShutdown
from unstated.web.workbench import Workbench
from unstated.web.workers import Lanes, StoppingError

logger = logging.getLogger(__name__)

Share = Annotated[float | None, Query(ge=0, le=1)]
Lang = Literal["auto", "zh", "en"]

_PAGE = Path(__file__).parent / "static" / "page.html"
_WORKERS = 2  # in each lane
_QUESTION_SHARE = 1 / 16  # the model reads only an excerpt of a long chat
_STATUS = {"bad_json": 400, "too_large": 413, "overloaded": 503, "stopping": 503, "failure": 500}
_PAGE_POLICY = "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'"
_RESULT_GROWTH = 100  # a result with its attention, against its text


def create_app(analyzer: Analyzer, *, max_bytes: int, queue: int) -> FastAPI:
    # FastAPI's documentation pages would load scripts from other hosts.
    app = FastAPI(title="unstated", version=version("unstated"), docs_url=None, redoc_url=None)
    app.mount("/static", Assets())
    stopping = _failure(StoppingError("the service is stopping; try again shortly"))
    app.add_middleware(QuietShutdown, refusal=stopping)
    lanes = Lanes(_WORKERS, queue)

    async def answer(
        request: Request, work: Callable[[Any, Checkpoint], Response], limit: int, share: float = 1
    ) -> Response:
        try:
            body = await _body(request, limit)
            workers = lanes.for_size(share * len(body))
            return await workers.run(lambda check: _attempt(work, body, check), request.receive)
        except UnstatedError as error:
            return _failure(error)

    def analysis(
        record: Any, check: Checkpoint, lang: str, threshold: float | None, explain: bool
    ) -> Document:
        return analyzer(
            record, lang, threshold=threshold, explain=explain, on_progress=lambda _: check()
        )

    described: dict[str, Any] = {"responses": schemas.ERRORS, "openapi_extra": schemas.RECORD_BODY}

    @app.post("/v1/analyze", response_model=schemas.Result, **described)
    async def analyze(
        request: Request, lang: Lang = "auto", threshold: Share = None, explain: bool = False
    ) -> Response:
        """Find one record's zeros, references, entities and relations."""

        def work(record: Any, check: Checkpoint) -> Response:
            return _json(analysis(record, check, lang, threshold, explain).to_dict())

        return await answer(request, work, max_bytes)

    @app.post("/v1/rewrite", response_model=schemas.RewrittenResult, **described)
    async def rewrite(
        request: Request,
        lang: Lang = "auto",
        insert: Literal["antecedent", "pronoun"] = "antecedent",
        all: bool = False,
        references: bool = False,
        connectives: bool = False,
        threshold: Share = None,
    ) -> Response:
        """Write what one record leaves out back into its text."""

        def work(record: Any, check: Checkpoint) -> Response:
            document = analysis(record, check, lang, None, False)
            rewritten = document.rewrite(
                insert, all=all, references=references, connectives=connectives, threshold=threshold
            )
            return _json(document.to_dict() | rewritten.to_dict())

        return await answer(request, work, max_bytes)

    @app.post("/v1/question", response_model=schemas.QuestionResult, **described)
    async def question(request: Request, lang: Lang = "auto", threshold: Share = None) -> Response:
        """Make a chat's last user turn stand alone. A `text` is read as a pasted chat."""

        def work(chat: Any, check: Checkpoint) -> Response:
            asked = analyzer.question(
                chat, lang, threshold=threshold, on_progress=lambda _: check()
            )
            return _json(asked.to_dict())

        return await answer(request, work, max_bytes, _QUESTION_SHARE)

    @app.post("/v1/chunk", response_model=schemas.ChunksResult, **described)
    async def chunk(
        request: Request,
        size: Annotated[int, Query(ge=1)] = 400,
        lang: Lang = "auto",
        threshold: Share = None,
    ) -> Response:
        """Cut one record into chunks that stand alone. Its `title` is read as its first heading."""

        def work(record: Any, check: Checkpoint) -> Response:
            chunks = analyzer.chunks(
                record, size, lang=lang, threshold=threshold, on_progress=lambda _: check()
            )
            return _json(chunks.to_dict())

        return await answer(request, work, max_bytes)

    @app.get("/healthz")
    async def health() -> dict[str, str]:
        """Answers at once, however busy the model is."""
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return HTMLResponse(_PAGE.read_bytes(), headers={"Content-Security-Policy": _PAGE_POLICY})

    @app.get("/viewer.js", include_in_schema=False)
    async def script() -> Response:
        return Response(viewer.script(), media_type="text/javascript")

    @app.post("/view", include_in_schema=False)
    async def view(request: Request) -> Response:
        return await answer(request, _view, min(max_bytes * _RESULT_GROWTH, limits.RECORD_BYTES))

    workbench = Workbench(analyzer, max_bytes)

    @app.post("/page/{name}", include_in_schema=False)
    async def for_page(name: str, request: Request) -> Response:
        if (act := workbench.actions.get(name)) is None:
            return Response(status_code=404)
        limit = min(max_bytes * _RESULT_GROWTH, limits.RECORD_BYTES)
        return await answer(request, lambda body, check: _json(act(body, check)), limit)

    @app.exception_handler(RequestValidationError)
    async def bad_option(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return _failure(InputError(f"{first['loc'][-1]}: {first['msg']}"))

    return app


async def _body(request: Request, limit: int) -> bytes:
    too_large = limits.too_large("the request", limit, "bytes", "send the text in parts")
    stated, body = request.headers.get("content-length", ""), bytearray()
    if stated.isdecimal() and int(stated) > limit:
        raise too_large
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise too_large
    except ClientDisconnect:
        raise InputError("the body was cut short; send it again") from None
    return bytes(body)


def _attempt(
    work: Callable[[Any, Checkpoint], Response], body: bytes, check: Checkpoint
) -> Response:
    record = None
    try:
        record = json_values.loads(body.decode("utf-8-sig"))
        return work(record, check)
    except UnicodeDecodeError:
        return _failure(json_values.JsonError("the body is not UTF-8; encode it so"))
    except UnstatedError as error:
        return _failure(error, record)
    except Exception as error:
        check()  # work that was abandoned is no fault
        logger.error("A request failed with %s", type(error).__name__)
        return _failure(UnstatedError("the service failed; please report this as a bug"), record)


def _view(result: Any, check: Checkpoint) -> Response:
    """For the page's script alone. As plain text, no browser would run it if sent here."""
    try:
        return Response(viewer.view(Document.from_dict(result)), media_type="text/plain")
    except (TypeError, AttributeError, KeyError):
        raise InputError("this is not a result; give what /v1/analyze returned") from None


def _failure(error: UnstatedError, record: object = None) -> Response:
    failure = replace(Failure.of(error, record), file=None)  # a model's path is not the client's
    response = _json(failure.to_dict(), _STATUS.get(error.code, 422))
    if response.status_code == 503:
        response.headers["Retry-After"] = "1"
    return response


def _json(value: object, status: int = 200) -> Response:
    return Response(json_values.dumps(value), status, media_type="application/json")
