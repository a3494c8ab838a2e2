"""Stored results, as tables, charts and verdicts. Nothing here measures, so a change here voids no result."""
