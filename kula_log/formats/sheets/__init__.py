"""Spreadsheets: a row for each event, or a plain score sheet."""
