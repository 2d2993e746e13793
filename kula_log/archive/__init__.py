"""The archive: one DuckDB file with the tables of many games, kept in step with their logs."""

from kula_log.archive.archive import Archive, temporary_archive
from kula_log.archive.index_report import IndexReport, MissingPathError
from kula_log.archive.queries import QueryError

__all__ = ["Archive", "IndexReport", "MissingPathError", "QueryError", "temporary_archive"]
