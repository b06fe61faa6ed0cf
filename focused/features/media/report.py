"""The files in `status`, and `export --media`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from focused.service.reports import ExportFlag, Report

if TYPE_CHECKING:
    from focused.store import Database


class MediaReport(Report):
    export_flag = ExportFlag(
        "media", "The pages' images, audio and video, as a .zip, instead of pages.", ".zip", "files"
    )

    def status(self, db: "Database") -> dict[str, Any]:
        from focused.features.media.tables import MediaQueries

        return {"media": db.of(MediaQueries).count()}

    def export(self, path: Path, db: "Database", topic: str | None, include_irrelevant: bool) -> int:
        from focused.features.media.export import write_media

        return write_media(path, db, topic, include_irrelevant)
