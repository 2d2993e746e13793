"""The archive: one DuckDB file with the tables of many games, kept in step with their logs."""

from kula_log.archive.archive import Archive, archive_or_logs, temporary_archive
from kula_log.archive.index_report import IndexReport, MissingPathError
from kula_log.archive.queries import QueryError

__all__ = [
    "Archive",
    "IndexReport",
    "MissingPathError",
    "QueryError",
    "archive_or_logs",
    "temporary_archive",
]
