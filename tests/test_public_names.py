"""What an editor, mypy and `help()` see of the public names."""

import doctest
import inspect
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import regression_core as rc
from docs.generate import METHODS

PUBLIC = [getattr(rc, name) for name in rc.__all__]
PUBLIC += [getattr(getattr(rc, owner), name) for owner, names in METHODS.items() for name in names]


@pytest.mark.parametrize("public", PUBLIC, ids=lambda public: public.__qualname__)
def test_a_public_name_is_explained_and_its_example_is_right(public, tmp_path, monkeypatch):
    text = inspect.getdoc(public)
    is_returned = "Parameters\n" not in text and "Attributes\n" in text  # Users do not construct these.
    assert inspect.isclass(public) or "Returns\n" in text
    names = [] if is_returned else inspect.signature(public).parameters.keys() - {"self"}
    assert [name for name in names if name not in text.partition("Parameters\n")[2]] == []

    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(text, {"np": np, "pd": pd, "rc": rc}, "example", None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed


def test_mypy_sees_each_names_own_type_and_no_other_name(tmp_path):
    lines = [
        "import regression_core as rc",
        *(f"reveal_type(rc.{name})" for name in rc.__all__),
        "rc.anything",
    ]
    (tmp_path / "user.py").write_text("\n".join(lines))
    command = [sys.executable, "-m", "mypy", tmp_path / "user.py"]
    seen = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True).stdout
    assert seen.count('Revealed type is "def ') == len(rc.__all__)
    assert seen.count(": error:") == 1 and 'no attribute "anything"' in seen
