"""Which columns a split could go by, so that choosing a kind of split takes effect at once."""

import pandas as pd

from regression_core.design.dependence import YEAR_NAME
from regression_core.design.guesses import TIME_NAME
from regression_core.design.roles import Roles


def split_columns(field: str, roles: Roles) -> list[str]:
    """The columns that this field of `Settings` could name, the likeliest first."""
    kinds = {name: kind for name, kind in roles.kinds.items() if name != roles.target}
    if field == "time_column":
        times = (name for name, kind in kinds.items() if kind != "text")

        def doubts(name: str) -> tuple:
            is_named = TIME_NAME.fullmatch(name) and name.lower() != "age"
            is_year = YEAR_NAME.fullmatch(name)
            # Of several years, such as of building and of sale, the latest is when the row was recorded.
            latest = roles.judged[name].mean() if is_year and kinds[name] == "number" else 0
            return kinds[name] != "date", not is_named, not is_year, name in roles.reasons, -latest

        return sorted(times, key=doubts)
    head: pd.DataFrame = roles.source.head.iloc[:5000]
    distinct = head[list(kinds)].nunique().to_dict()
    if field == "split_column":
        flags = (name for name in kinds if distinct[name] <= 2)
        return sorted(flags, key=lambda name: roles.reasons.get(name) != "split_flag")
    # A group has several rows, and the more groups there are, the better the folds.
    return sorted(
        kinds,
        key=lambda name: (not 2 <= distinct[name] <= len(head) / 2, kinds[name] != "text", -distinct[name]),
    )
