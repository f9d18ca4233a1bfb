"""A study's report: one offline HTML page, and its tables as CSV."""

from signalctl.report.page import Section, write_report

__all__ = ["Section", "write_report"]
