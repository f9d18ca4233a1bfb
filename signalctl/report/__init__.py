"""A study's report: one offline HTML page, and its tables as CSV."""

from signalctl.report.page import Section, preload, write_report
from signalctl.report.values import Values

__all__ = ["Section", "Values", "preload", "write_report"]
