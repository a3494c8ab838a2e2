"""The manual's commands and snippets work, and its links and names lead somewhere.

Other modules run three pages: live-calls.md (model/test_session.py), extending.md (cli/test_extend.py) and the table
in spreadsheets.md (cli/test_sheets.py).
"""

import ast
import json
import re
import shlex
import shutil
import subprocess
import tomllib
from contextlib import chdir
from functools import cache
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
import typer
from conftest import ROOT
from fastapi.testclient import TestClient
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from evodst import Belief, Domain, Tracker, belief_text, n_best
from evodst.cli.main import COMMANDS, build_app
from evodst.core.belief import Rejection
from evodst.formats.corpus import open_corpus
from evodst.formats.releases import LISTS
from evodst.learning.constraints import load_constraints
from evodst.server.app import create_app, load_tracker
from evodst.server.settings import Settings

PAGES = {page.name: page for page in sorted(ROOT.glob("docs/*.md"))} | {"examples": ROOT / "examples" / "README.md"}
RECORDS = ("results.md", "papers.md")  # Their commands take whole corpora.
PLACEHOLDERS = {"KIND": "evo", "INPUT": "asr"}
SLOW_OR_ONLINE = ("train", "extend", "compare", "reproduce", "serve", "data")  # Each is run by its own tests.
EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
PIZZA = ROOT / "examples" / "pizza"
APP = build_app()
CLI = typer.main.get_command(APP).commands


@cache
def all_blocks(page):
    """Each code block's language and text. An indented block is for the shell."""
    tokens = MarkdownIt().parse(PAGES[page].read_text())
    return [(t.info if t.type == "fence" else "sh", t.content) for t in tokens if t.type in ("fence", "code_block")]


def blocks(page, language):
    return [text for written_in, text in all_blocks(page) if written_in == language]


def pages_with(language, but=()):
    return [page for page in PAGES if blocks(page, language) and page not in but]


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    split = (shlex.split(line.removesuffix("&"), comments=True) for line in lines)
    return [[PLACEHOLDERS.get(word, word) for word in words] for words in split if words]


def run(*arguments):
    result = CliRunner().invoke(APP, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content if isinstance(content, str) else json.dumps(content))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """What the pages take for granted: a few calls, their domain and outputs, a DSTC layout, and files to import."""
    folder = tmp_path_factory.mktemp("manual")
    heard = {"asr-hyps": [{"asr-hyp": "thai", "score": 0}], "slu-hyps": [{"slu-hyp": [], "score": 1}]}
    skill = {"languageModel": {"intents": [{"name": "Book", "slots": [{"name": "day", "type": "AMAZON.DATE"}]}]}}
    with chdir(folder):
        for calls in ROOT.glob("examples/*/dialogues.jsonl"):
            example = calls.parent.relative_to(ROOT)
            shutil.copytree(calls.parent, example)
            write({example / calls.name: "".join(calls.read_text().splitlines(keepends=True)[:3])})
        shutil.copy("examples/pizza/dialogues.jsonl", "calls.jsonl")
        shutil.copy(PIZZA / "domain.yaml", folder)
        write(
            {
                "calls.csv": blocks("spreadsheets.md", "csv")[0],
                "old.yaml": "slots: {size: {values: [small, large]}}",
                "towns.txt": "Deal\nDover\n",
                "branches.csv": "branch,synonyms\nClifton,the village\n",
                "catalogue.csv": "Name,Also called\nCola,coke\n",
                "domain.yml": "slots: {size: {type: categorical, values: [small, large]}}",
                "data/nlu.yml": "nlu: [{synonym: large, examples: '- big'}]",
                "en-GB.json": {"interactionModel": skill},
                "scripts/config/ontology_dstc2.json": {"informable": {"food": ["thai"]}},
                "scripts/config/dstc2_dev.flist": "call\n",
                "scripts/config/dstc2_test.flist": "call\n",
                "data/call/log.json": {"session-id": "call", "turns": [{"output": {}, "input": {"live": heard}}]},
                "data/call/label.json": {"turns": [{"goal-labels": {"food": "thai"}}]},
            }
        )
        for name, model in (("focus", "focus"), ("mine", "lexicon"), ("tracked", "lexicon")):
            run("track", "calls.jsonl", "--model", model, "-o", f"{name}.json")
    return folder


@pytest.fixture
def among_files(files, tmp_path, monkeypatch):
    shutil.copytree(files, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def test_every_block_is_of_a_kind_that_is_tested():
    single = {
        ("data.md", "jsonl"),
        ("scoring.md", "json"),
        ("spreadsheets.md", "csv"),
        ("recognisers.md", "js"),
        ("next-action.md", "text"),
        ("viewer.md", "text"),
        ("architecture.md", "text"),  # A diagram.
    }
    others = [(page, kind) for page in PAGES for kind, _ in all_blocks(page) if kind not in ("sh", "python", "yaml")]
    assert sorted(others) == sorted(single)


def checked_options(name, arguments):
    """As the real command reads them."""
    given = CLI[name].make_context(name, list(arguments)).params
    if name == "data":
        assert set(given["names"]) <= LISTS.keys()
    if name == "reproduce":
        import_module("evodst.experiments.report.parts").chosen_parts(given["parts"] or ())
    if name in ("compare", "reproduce") and given["kind"]:
        import_module("evodst.cli.kinds").chosen_kinds(given["kind"])
    return given


@pytest.mark.parametrize("page", pages_with("sh", but=["extending.md"]))
def test_commands(page, among_files):
    served = None
    for words in commands(page):
        match words:
            case ["evodst", name, *arguments]:
                given = checked_options(name, arguments)
                needs_training = any(argument.endswith(".safetensors") for argument in arguments)
                if name == "serve":
                    served = given
                elif not (page in RECORDS or name in SLOW_OR_ONLINE or needs_training or given.get("cluster")):
                    printed = run(name, *arguments)
                    assert printed or Path(given["output"]).stat().st_size, words
            case ["curl", address, "--json", body]:
                settings = Settings(str(served["domain"]))
                assert address.startswith(f"localhost:{served['port']}/")
                client = TestClient(create_app(load_tracker(settings), settings))  # In this process, with no socket.
                assert client.post(f"http://{address}", json=json.loads(body)).json()["goal"] == {"size": "large"}
            case ["export", assignment, *_]:
                assert assignment.partition("=")[0] in [option.envvar for option in CLI["serve"].params]
            case ["dask", name, *arguments]:
                import_module(f"distributed.cli.dask_{name}").main.make_context(name, arguments, allow_extra_args=False)
            case ["pip", "install", "-r", file] | ["python", file, *_]:
                assert (ROOT / file).is_file()
            case ["pip", "install", wanted]:
                assert set(re.fullmatch(r"\.\[(.+)\]", wanted)[1].split(",")) <= EXTRAS.keys()
            case ["make", target, *_]:
                assert f"\n{target}:" in (ROOT / "Makefile").read_text()
            case _:
                pytest.fail(f"nothing checks {shlex.join(words)}")


@pytest.mark.parametrize("page", pages_with("yaml"))
def test_yaml(page, among_files):
    for text in blocks(page, "yaml"):
        write({"block.yaml": text})
        if page == "constraints.md":
            assert load_constraints(Path("block.yaml")).most_terms == 5
        else:
            assert all(slot.is_open or slot.values for slot in Domain.load("block.yaml").slots.values())


def test_the_call_and_the_tracker_output_go_together(among_files):
    write({"call.jsonl": blocks("data.md", "jsonl")[0], "output.jsonl": blocks("scoring.md", "json")[0]})
    assert "No faults" in run("check", "call.jsonl", "output.jsonl")
    assert json.loads(run("score", "call.jsonl", "output.jsonl", "--json"))["joint"]["acc"] == 1


@pytest.fixture(scope="module")
def tracker():
    return Tracker(Domain.load(PIZZA / "domain.yaml"))


@pytest.mark.parametrize("page", pages_with("python", but=["live-calls.md", "voice-frameworks.md"]))
def test_python(page, tracker, files):
    calls = list(open_corpus(files / "calls.jsonl").dialogues())
    names = {
        "domain": tracker.domain,
        "tracker": tracker,
        "call": tracker.start(),
        "calls": calls,
        "pairs": [(call, tracker.track(call)) for call in calls],
        "recogniser": SimpleNamespace(FinalResult=lambda: '{"text": "a large one"}'),
    }
    exec(compile("".join(blocks(page, "python")), page, "exec"), names)


def test_the_voice_snippets_fit_the_examples_constructors():
    """The frameworks have an environment of their own, in which tests/examples runs these classes."""
    snippets = blocks("voice-frameworks.md", "python")
    for snippet, file in zip(snippets, ("pipecat_processor.py", "livekit_agent.py"), strict=True):
        module = ast.parse((ROOT / "examples" / "voice" / file).read_text())
        (defined,) = (node for node in module.body if isinstance(node, ast.ClassDef))
        (taken,) = (node.args for node in defined.body if getattr(node, "name", "") == "__init__")
        call = ast.parse(snippet).body[0].value
        parameters = [parameter.arg for parameter in (*taken.args[1:], *taken.kwonlyargs)]
        assert call.func.id == defined.name
        assert [argument.id for argument in call.args] == parameters[: len(call.args)]
        assert taken.kwarg or {keyword.arg for keyword in call.keywords} <= set(parameters)


def node(script):
    if not shutil.which("node"):
        pytest.skip("needs node on PATH")
    return json.loads(subprocess.check_output(["node", "-e", script]))


def test_a_browsers_results_are_copied_out():
    alternative = "new (class { get transcript() { return 'large' } get confidence() { return 0.9 } })"
    event = f"const event = {{results: {{length: 1, 0: {{length: 1, 0: {alternative}}}}}}};"
    (heard,) = n_best(node(f"{event} {blocks('recognisers.md', 'js')[0]} console.log(JSON.stringify(user))"))
    assert (heard.text, heard.score) == ("large", 0.9)


def test_the_playground_reads_the_list():
    script = (ROOT / "src" / "evodst" / "viewer" / "playground.js").read_text()
    reader = re.search(r"^function hypotheses.*?^}", script, re.DOTALL | re.MULTILINE)[0]
    heard = node(f"{reader} console.log(JSON.stringify(hypotheses({json.dumps(blocks('viewer.md', 'text')[0])})))")
    assert heard == [{"text": "a large with ham", "score": 0.7}, {"text": "a large with jam", "score": 0.3}]


def test_a_belief_reads_as_shown(among_files):
    slots = "size: {values: [small, large]}, toppings: {multiple: true, values: [ham, olives]}, time: {type: time}"
    write({"small.yaml": f"slots: {{{slots}}}"})
    belief = Belief(
        {"size": {"large": 0.7, "small": 0.2}, "toppings": {"ham": 1.0, "olives": 0.9}},
        requested={"price": 0.9},
        rejected={"time": Rejection("eleven pm", "after the latest, 22:00")},
        confirmed=("toppings",),
    )
    assert [belief_text(belief, Domain.load("small.yaml")) + "\n"] == blocks("next-action.md", "text")


def test_every_command_is_listed_and_every_named_option_exists():
    assert sorted(re.findall(r"^\| `(\w+)` \|", PAGES["commands.md"].read_text().split("##")[0], re.M)) == sorted(
        COMMANDS
    )
    known = {"--help", *(flag for command in CLI.values() for option in command.params for flag in option.opts)}
    for name in PAGES.keys() - RECORDS:
        assert set(re.findall(r"`(--[a-z-]+)", PAGES[name].read_text())) <= known, name


def test_links_lead_somewhere():
    for page in (ROOT / "README.md", *PAGES.values()):
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / (file or page.name)
            assert target.exists(), f"{page.name} links to {file}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
                assert anchor in anchors, f"{page.name} links to {file}#{anchor}"


def test_the_map_has_every_equation_and_names_real_code():
    text = PAGES["architecture.md"].read_text()
    equations = {int(number) for listed in re.findall(r"Eq\. ([\d, ]+?) \|", text) for number in listed.split(",")}
    assert equations == set(range(1, 21))
    places = re.findall(r"(?:`(\w+)` in )?`([\w/]+\.(?:py|yaml))`", text)
    assert any(name for name, _ in places)
    for name, file in places:
        source = (ROOT / "src" / "evodst" / file).read_text()
        assert re.search(rf"^(def |class )?{name}\b", source, re.MULTILINE), f"{file} has no {name}"
