"""The shape of the code, where import-linter's contracts cannot hold it."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

import regression_core

ABOVE_THE_MODELS = ("analysis", "figures", "lessons", "export", "dashboard", "cli")


def test_no_files_import_each_other_in_a_circle():
    graph = grimp.build_graph("regression_core", cache_dir=None)  # It sees lazy and typing imports too.
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(graph.modules)


def test_nothing_above_the_models_reaches_into_a_problem_or_tests_for_least_squares():
    forbidden = re.compile(r'\.(problem|solver)\b|[=!]= "ols"')
    package = Path(regression_core.__file__).parent
    files = [path for layer in ABOVE_THE_MODELS for path in (package / layer).rglob("*.py")]
    assert files and [path.name for path in files if forbidden.search(path.read_text(encoding="utf-8"))] == []
