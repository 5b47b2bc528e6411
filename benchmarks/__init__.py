"""Each module prints a Markdown table: `python -m benchmarks.<name>`. Run them on an idle machine."""
