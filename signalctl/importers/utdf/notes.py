"""What an import has to tell its user, said once for all the places where it holds."""

from collections import defaultdict


class Notes:
    def __init__(self) -> None:
        self._places: dict[str, dict[str, None]] = defaultdict(dict)

    def add(self, finding: str, place: object) -> None:
        self._places[finding][str(place)] = None

    def lines(self) -> list[str]:
        """What cannot be true comes first."""
        findings = sorted(self._places, key=lambda finding: not finding.startswith("Cannot be true"))
        return [f"{finding}: {', '.join(self._places[finding])}." for finding in findings]
