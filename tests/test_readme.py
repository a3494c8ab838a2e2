import ast
import re
import subprocess
import sys

from conftest import ROOT


def test_the_snippet_prints_what_it_says():
    (snippet,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    printed = subprocess.run([sys.executable, "-c", snippet], cwd=ROOT, capture_output=True, text=True, check=True)
    claimed = re.search(r"belief\.goal\)  # (.*)", snippet)[1]
    assert ast.literal_eval(printed.stdout.splitlines()[0]) == ast.literal_eval(claimed)
