"""An experiment's summary as a table for a paper."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

HEAD = r"""% Needs \usepackage{booktabs}. Means with 95 % intervals: over training seeds for a trained method, and else
% over traffic seeds. The least mean delay is bold, if its agent broke no rule and finished all its runs."""
MARKS = {"locked_up": (r"\dagger", "a run locked up"), "violations": (r"\ddagger", "broke a timing rule")}
MARKS["failed"] = (r"\ast", "a run or a training failed")
_SPELLED = {"\\": "backslash", "~": "asciitilde", "^": "asciicircum", "<": "less", ">": "greater", "|": "bar"}
_ESCAPES = str.maketrans(
    {sign: rf"\text{name}{{}}" for sign, name in _SPELLED.items()}
    | {sign: "\\" + sign for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in '[*"`'}  # Bare, these could be read as part of the command before them.
)


def as_text(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f]+", " ", text).translate(_ESCAPES)


def as_latex(cases: Mapping[str, pd.DataFrame]) -> str:
    """From each case's rows of the summary, which all have the same agents."""
    whole = pd.concat(cases.values())
    agents = whole.drop_duplicates("agent")
    columns = [{row["agent"]: row for row in summary.to_dict("records")} for summary in cases.values()]
    bests = [_best(summary) for summary in cases.values()]

    def across(text: str) -> str:
        return _row([rf"\multicolumn{{{len(cases) + 1}}}{{l}}{{{text}}}"])

    lines = [HEAD, rf"\begin{{tabular}}{{l{'r' * len(cases)}}}", r"\toprule"]
    lines += [_row(["", *(as_text(_title(*case)) for case in cases.items())]), r"\midrule", across(r"\emph{Delay, s}")]
    for agent in agents.agent:
        cells = (_delay(column[agent], agent == best) for column, best in zip(columns, bests, strict=True))
        lines.append(_row([as_text(agent), *cells]))
    lines += [r"\midrule", across(r"\emph{Training time, min}")]
    for agent in agents.agent[agents.training_seeds.notna()]:
        minutes = (column[agent]["training_minutes"] for column in columns)
        lines.append(_row([as_text(agent), *("--" if pd.isna(each) else f"${each:.1f}$" for each in minutes)]))
    lines.append(r"\bottomrule")
    lines += [across(rf"\footnotesize $^{sign}$ {says}") for name, (sign, says) in MARKS.items() if whole[name].any()]
    return "\n".join([*lines, r"\end{tabular}", ""])


def _title(label: str, summary: pd.DataFrame) -> str:
    return label + " (ideal sensing)" * (summary.sensing.iloc[0] == "ideal" and "sensing=ideal" not in label)


def _best(summary: pd.DataFrame) -> str | None:
    sound = summary[(summary.failed == 0) & (summary.violations == 0)].dropna(subset="delay_s")
    return sound.agent[sound.delay_s.idxmin()] if len(sound) else None


def _delay(row: Mapping[Any, Any], is_best: bool) -> str:
    mean = r"\mbox{--}" if pd.isna(row["delay_s"]) else f"{row['delay_s']:.1f}"
    interval = "" if pd.isna(row["delay_s_ci95"]) else rf" \pm {row['delay_s_ci95']:.1f}"
    marks = "".join(sign for name, (sign, _) in MARKS.items() if row[name] > 0)
    return "$" + (rf"\mathbf{{{mean}}}" if is_best else mean) + interval + (marks and f"^{{{marks}}}") + "$"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"
