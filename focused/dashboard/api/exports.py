"""Writing a crawl's pages to a file. The answers that were given count."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field
from starlette.background import BackgroundTask

from focused.dashboard.api.shared import Input, OneCrawl
from focused.service.errors import Conflict, NotFound
from focused.service.export import FORMATS
from focused.service.export_jobs import ExportJob
from focused.service.selection import Selection

router = APIRouter(prefix="/crawls/{crawl}", tags=["Read"])

_JOBS_KEPT = 3


class NewExport(Input):
    format: str = Field("jsonl", json_schema_extra={"enum": [*FORMATS]})
    topic: str | None = None
    all: bool = Field(False, description="Pages that are not relevant too.")


class ExportStatus(BaseModel):
    id: str
    written: int
    total: int | None = Field(description="Null while the latest answers are applied.")
    is_ready: bool


@router.get("/export", response_class=FileResponse)
def export_pages(crawl: OneCrawl, new: Annotated[NewExport, Query()]) -> FileResponse:
    """The file of `focused export`, in one request."""
    job = _start(crawl, new)
    job.thread.join()
    return _file(crawl, job)


@router.post("/exports", status_code=201)
def start_export(crawl: OneCrawl, new: NewExport) -> ExportStatus:
    """The same for a long export: ask how far it is, and then for its file. The last three are kept."""
    job = _start(crawl, new)
    crawl.exports = dict([*crawl.exports.items(), (job.id, job)][-_JOBS_KEPT:])
    return get_export(crawl, job.id)


@router.get("/exports/{export}")
def get_export(crawl: OneCrawl, export: str) -> ExportStatus:
    job = _job(crawl, export)
    is_over = not job.thread.is_alive()
    if job.error:
        raise job.error
    return ExportStatus(id=job.id, written=job.written, total=job.total, is_ready=is_over)


@router.get("/exports/{export}/file", response_class=FileResponse)
def get_export_file(crawl: OneCrawl, export: str) -> FileResponse:
    if not get_export(crawl, export).is_ready:
        raise Conflict("this export is not ready yet")
    return _file(crawl, _job(crawl, export))


def _start(crawl: OneCrawl, new: NewExport) -> ExportJob:
    return ExportJob(crawl.store, Selection(new.topic or None, new.all), new.format, crawl.settle)


def _job(crawl: OneCrawl, export: str) -> ExportJob:
    if (job := crawl.exports.get(export)) is None:
        raise NotFound("there is no such export")
    return job


def _file(crawl: OneCrawl, job: ExportJob) -> FileResponse:
    if job.error:
        raise job.error
    keeper = BackgroundTask(id, job)  # the file goes with the job, which must outlast the response
    name = f"{crawl.name}.{job.ending}"
    return FileResponse(job.file, media_type="application/octet-stream", filename=name, background=keeper)
