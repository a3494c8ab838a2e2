"""The report as one Markdown page. It holds no path and no words of the corpora, so it can be published."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import get_args

from msgspec import Struct

from evodst.experiments.corpora import PUBLISHED_TEST_CALLS, Role
from evodst.experiments.estimates import Estimate
from evodst.experiments.lab import Setup
from evodst.experiments.report.claims import SIGNIFICANT
from evodst.experiments.report.parts import PARTS, citation
from evodst.experiments.report.sections import Cell, Section, Table, Verdict
from evodst.experiments.steps import Effort

NOT_COMPARABLE = "Rebuilt DSTC3 calls: not comparable with the published figures"

_CALLS: dict[Role, str] = {
    "dstc2 training": "of DSTC2 train and dev",
    "dstc2 test": "of DSTC2 test",
    "dstc3 seed": "DSTC3 seed calls",
    "dstc3 test": "DSTC3 calls to score on",
}


class Run(Struct, frozen=True):
    command: str
    hardware: str
    seconds: float
    effort: Effort


def report_text(sections: Mapping[str, Section], images: Mapping[str, str], setup: Setup, run: Run) -> str:
    """`images` holds the address of each section's chart."""
    blocks = [*_opening(setup, run), *_verdicts(sections, setup)]
    for name, section in sections.items():
        blocks += [f"## {citation(name)}: {PARTS[name].title}", _wrapped(section.text)]
        if name in images:
            blocks.append(f"![{citation(name)}]({images[name]})")
        for table in section.tables:
            blocks += _table(table, setup.corpora.is_rebuilt)
    return "\n\n".join(blocks) + "\n"


def verdict_counts(sections: Mapping[str, Section]) -> str:
    counts = Counter(claim.verdict for section in sections.values() for claim in section.claims)
    return "; ".join(f"{verdict}: {counts[verdict]}" for verdict in get_args(Verdict) if counts[verdict]).capitalize()


def _opening(setup: Setup, run: Run) -> Iterator[str]:
    plan, calls, effort = setup.plan, setup.corpora.calls, run.effort
    yield "# The papers, reproduced"
    yield _wrapped(
        'The experiments of Yu et al., "Evolvable dialogue state tracking for statistical dialogue management" (2015), '
        'and of Henderson, Thomson and Williams, "The third dialog state tracking challenge" (2014), with `evo` added. '
        "Every tracker and parser is this project's own version, so a verdict is not on the authors' systems."
    )
    if plan.most_calls:
        yield _wrapped(
            f"**This is a quick run, on at most {plan.most_calls} calls of each set. It shows that the experiments "
            "work. Don't cite its figures or its verdicts.**"
        )
    time = _duration(run.seconds)
    if effort.reused:
        time += f", with {effort.reused} of {effort.steps} steps reused from an earlier run"
    facts = {
        "Command": f"`{run.command}`",
        "Hardware": run.hardware,
        "Time": f"{time}. All the steps cost {_duration(effort.seconds)} of processor time",
        "Calls": ", ".join(f"{len(calls[role]):,} {words}" for role, words in _CALLS.items() if role in calls),
    }
    yield "\n".join(f"- **{name}**: {fact}" for name, fact in facts.items())
    yield _wrapped(
        "Unless a section says otherwise, trackers are fitted to DSTC2 train and dev, and accuracy and L2 are of the "
        "joint goal under schedule 2. For DSTC3 their parsers are grown with the seed calls and generated ones. The "
        "four baselines read the organisers' parser, and a name that ends in `+parser` reads ours. Brackets hold 95% "
        f"intervals from {plan.resamples:,} bootstrap resamples of the calls. Each tracker is fitted once, with seed "
        f"{plan.seed}, so they leave out the spread between seeds."
    )
    if setup.corpora.is_rebuilt:
        yield _wrapped(
            "**The real DSTC3 test set was absent, so figures marked † are not comparable with published ones.** "
            "They come from rebuilt calls: real DSTC3 callers' words and semantics, spoken by synthetic voices and "
            "recognised again, with goals derived by rule. `lexicon` stands in for the organisers' parser, and every "
            "turn counts (schedule 1). The calls that are scored are a dev set: no model learned from them, but "
            "their errors guided the design of this project's parsers."
        )
    elif "dstc3 test" in calls and not plan.most_calls and len(calls["dstc3 test"]) != PUBLISHED_TEST_CALLS:
        yield f"**This `dstc3_test` has {len(calls['dstc3 test']):,} calls. The papers' has {PUBLISHED_TEST_CALLS:,}.**"


def _verdicts(sections: Mapping[str, Section], setup: Setup) -> Iterator[str]:
    claims = [(name, claim) for name, section in sections.items() for claim in section.claims]
    if not claims:
        return
    yield "## Which claims hold"
    yield _wrapped(
        f"{verdict_counts(sections)}. A comparison is won or lost if a paired permutation test over the calls gives "
        f"p < {SIGNIFICANT}, with no correction for their number, and else it is level. A claim holds if all of its "
        "comparisons are won, and does not hold if any is lost. Against a published figure, our interval decides. "
        "Evidence with neither is a plain count."
    )
    headings = ("Claims that hold", "Claims that do not hold", "Too close to call", "Not tested")
    for verdict, heading in zip(get_args(Verdict), headings, strict=True):
        rows = [
            (citation(name), claim.text, claim.evidence + " †" * (claim.uses_dstc3 and setup.corpora.is_rebuilt))
            for name, claim in claims
            if claim.verdict == verdict
        ]
        if rows:
            yield f"### {heading}"
            yield from _table(Table(("Source", "Claim", "Here"), rows), is_rebuilt=False)


def _table(table: Table, is_rebuilt: bool) -> Iterator[str]:
    if not table.rows:
        return
    mark = f"† {NOT_COMPARABLE}" if is_rebuilt and table.uses_dstc3 else ""
    if caption := ". ".join(filter(None, (table.caption, mark))):
        yield f"{caption}."
    lines = [table.header, ["---"] * len(table.header), *([_cell(cell) for cell in row] for row in table.rows)]
    yield "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(cell: Cell) -> str:
    if isinstance(cell, Estimate):
        return f"{cell.value:.3f}" + (" [{:.3f}, {:.3f}]".format(*cell.interval) if cell.interval else "")
    if isinstance(cell, int | float):
        return f"{cell:,}" if isinstance(cell, int) else f"{cell:.3f}"
    return cell or ""


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 180 else f"{seconds / 60:.0f} minutes"


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 120, break_long_words=False, break_on_hyphens=False)
