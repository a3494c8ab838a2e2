"""`evodst reproduce`: rerun the papers' experiments, and write one report."""

import platform
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Annotated
from urllib.parse import quote

import typer

from evodst.cli import options
from evodst.cli.output import note, printable

if TYPE_CHECKING:
    from collections.abc import Mapping

    from evodst.experiments.report.sections import Section

_MOST_USUAL_JOBS = 2  # Each may take 3 GB.


def reproduce(
    parts: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PART",
            help="yu, henderson, yu-table1 to 6, yu-figure5 to 7, henderson-table1 and 2, henderson-figure1 to 4 or "
            "henderson-appendix. Default: all.",
            show_default=False,
        ),
    ] = None,
    corpora: Annotated[
        Path | None, typer.Option(help="The folder that holds the corpora. Default: where `evodst data` puts them.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", help="The report. Default: reproduction.md, or reproduction-quick.md."),
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Run on a few calls, to see that it all works.")] = False,
    kind: Annotated[
        list[str] | None,
        typer.Option("--kind", "--kinds", metavar="KIND", help="The only kinds to run beside the four baselines."),
    ] = None,
    work: Annotated[
        Path | None, typer.Option(help="Where to keep results, for resuming. Default: in your cache folder.")
    ] = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="How many cores to use. Default: two at most.")] = None,
    seed: options.Seed = 0,
) -> None:
    """Rerun the papers' tables and figures, and write a Markdown report."""
    began = perf_counter()
    from joblib import cpu_count
    from msgspec import structs

    from evodst.experiments.corpora import find_corpora
    from evodst.formats.files import replacing
    from evodst.formats.releases import default_cache

    with options.needing("report", "drawing figures"):
        import matplotlib  # noqa: F401  # Now, and not after the work is done.
    with options.needing("train", "reproducing the papers"):
        from evodst.cli.kinds import chosen_kinds
        from evodst.experiments.lab import QUICK, Lab, Plan, set_up
        from evodst.experiments.report.markdown import Run, report_text, verdict_counts
        from evodst.experiments.report.parts import chosen_parts
        from evodst.experiments.steps import run_steps
        from evodst.experiments.systems import SYSTEMS

    chosen = chosen_parts(parts or [])
    kinds = chosen_kinds(kind, list(dict.fromkeys(system.kind for system in SYSTEMS.values()))) if kind else []
    output = output or Path("reproduction-quick.md" if quick else "reproduction.md")
    options.check_output(output)
    with_dstc3 = any(part.needs_dstc3 for part in chosen.values())
    found = find_corpora((corpora or default_cache()).expanduser(), with_dstc3, is_cache=corpora is None)
    if found.is_rebuilt:
        note("Found no dstc3_test, so the rebuilt calls stand in. `evodst data dstc3_test` fetches the real ones.")
    plan = structs.replace(QUICK if quick else Plan(), seed=seed)
    setup = set_up(plan, found, (work or default_cache() / "reproduce").expanduser(), kinds)
    note(f"Results are kept in {setup.folders['dstc2'].parent}. After an interruption, run the same command again.")

    jobs = jobs or min(_MOST_USUAL_JOBS, cpu_count())
    steps = {name: part.steps(setup) for name, part in chosen.items()}
    effort = run_steps([step for wanted in steps.values() for step in wanted.values()], setup, jobs, note)
    note("Writing the report")
    lab = Lab(setup)
    sections = {
        name: part.write(lab, {key: step.result(setup) for key, step in steps[name].items()})
        for name, part in chosen.items()
    }
    images = _saved_charts(sections, output, found.is_rebuilt)
    words = [*(parts or []), *["--corpora CORPORA"] * bool(corpora), *["--quick"] * quick]
    words += [*[f"--kind {','.join(kinds)}"] * bool(kinds), f"--jobs {jobs}", f"--seed {seed}"]
    run = Run(f"evodst reproduce {' '.join(words)}", _hardware(cpu_count()), perf_counter() - began, effort)
    with replacing(output) as stream:
        stream.write(report_text(sections, images, setup, run).encode())
    if counts := verdict_counts(sections):
        note(f"The papers' claims. {counts}")
    print(printable(output))


def _saved_charts(sections: "Mapping[str, Section]", report: Path, is_rebuilt: bool) -> dict[str, str]:
    """The address of each section's chart, in a folder beside the report."""
    from evodst.cli.figures import chart_figure, save_figures
    from evodst.experiments.report.markdown import NOT_COMPARABLE

    footer, folder = f"† {NOT_COMPARABLE}" if is_rebuilt else "", f"{report.stem}-figures"
    figures = {name: chart_figure(section.chart, footer) for name, section in sections.items() if section.chart}
    if figures:
        save_figures({f"{name}.png": figure for name, figure in figures.items()}, report.with_name(folder), dpi=80)
    return {name: quote(f"{folder}/{name}.png") for name in figures}


def _hardware(cores: int) -> str:
    facts = Path("/proc/cpuinfo")  # Python doesn't name the processor on Linux.
    lines = facts.read_text().splitlines() if facts.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    processor = next(names, platform.processor() or platform.machine())
    system = f"{platform.system()}, Python {platform.python_version()}"
    return f"{processor}, {cores} {'core' if cores == 1 else 'cores'}, {system}"
