"""Guessing which column is the target, from the columns' names and places."""

import re
from collections import Counter

import pandas as pd

from regression_core.design.columns import kinds_of, levels_of
from regression_core.design.guesses import MOST_CLASSES, TIME_NAME, bookkeeping
from regression_core.design.outcome import says_yes_or_no
from regression_core.errors import InputError

_MONEY = r"prices?|salary|sales|charges|wages?|rent|revenue"
# Names are matched as lower-case words, without any unit in brackets. The earlier patterns are the surer.
_TARGET_NAMES = [
    r"y|target( value| variable)?|response|outcome|dependent|因变量|被解释变量|目标(值|变量)?|响应(值|变量)?",
    r"y ?1|label|y [a-z]{3,} .+",
    r"(sale|house)? ?price|salary|sales|房价|价格|总价|售价|销量|销售额|财政收入",
    r"(sell(ing)?|sold|final|total|resale|median) (house )?(price|value|sales)"
    r"|.*(总价|售价|房价|成交价|租金|月薪|薪资)",
    rf"(\w+ ){{0,2}}({_MONEY})( (in )?(usd|eur|gbp|inr|rmb|euros?|dollars?|lakhs?|thousands|k|amount))?",
    r"mpg|medv|rings|cnt|quality|profit|yield|survived|churn|.*(strength|expectancy|emissions)|chance of .*"
    r"|(final|exam|happiness|total) (score|grade)|.*(产量|总分|总成绩|利润)",
]
_OUTCOME_NAME = re.compile(
    r"(is |has )?(class|diagnosis|result|(\w+ )?disease|cancer|stroke|died|death( event)?|spam|fraud"
    r"|default(ed)?|attrition|exited|churned|left|purchased|approved|admit(ted)?|pass(ed)?|loan status)"
    r"|类别|标签|结局|结果|诊断(结果)?|(是否)?(患病|流失|违约|离职|购买|录取|死亡|存活|复发|通过|合格)"
)
# A price that is a rate, a rival's or an earlier one is something to predict from.
_NOT_THE_PRICE = re.compile(
    r"\b(unit|per|log|ln|comp|competitor|present|original|new|list|last|prev\w*|oil|fuel|has|is)\b"
)
_PLACE = re.compile(r"lat(itude)?|lo?ng(itude)?|lon|zip ?(code)?|post ?code|经度|纬度")


def guess_target(head: pd.DataFrame, is_amount: bool = False) -> str:
    """Takes one named like a target, or the odd one out beside a numbered series, or the last that suits."""
    kinds = kinds_of(head)
    numeric = [name for name, kind in kinds.items() if kind == "number"]
    eligible = [
        name
        for name, kind in kinds.items()
        if kind == "number" or (not is_amount and head[name].nunique() == 2)
    ]
    words = {name: _words(name) for name in eligible if not name[-1].isdigit() or name[0] in "yY"}
    named = [
        name
        for pattern in map(re.compile, _TARGET_NAMES)
        for name, text in words.items()
        if pattern.fullmatch(text)
        and (text[0] == "y" or not _NOT_THE_PRICE.search(text))
        and head[name].nunique() > 1
    ]
    # Beside x and z, or beside x and a likelier name, y is a coordinate.
    if len(named) > 1 and words[named[0]] == "y" and "x" in words.values():
        named.pop(0)
    if named and not (
        words[named[0]] == "y"
        and {"x", "z"} <= {*words.values()}
        and words.get(eligible[-1]) not in ("x", "y", "z")
    ):
        return named[0]
    if not is_amount and (yes_no := _yes_no_target(head, words)):
        return yes_no
    if not numeric:
        raise InputError("design.no_numeric_column")
    stems = [re.sub(r"[\d.]+", "", name) for name in numeric]
    series, length = Counter(stems).most_common(1)[0]
    odd = [name for name, stem in zip(numeric, stems, strict=True) if stem != series and length >= 3]
    candidates = [*numeric, *(odd if len(odd) <= 2 and length > 2 * len(odd) else [])][::-1][:200]
    unfit = bookkeeping(head[list(dict.fromkeys(candidates))], head.columns, len(head))
    candidates = [
        name
        for name in candidates
        if not (name in unfit or TIME_NAME.fullmatch(name) or _PLACE.fullmatch(_words(name)))
    ]
    for fewest in (MOST_CLASSES + 1, 2):
        for name in candidates:
            if head[name].nunique() >= fewest:
                return name
    return numeric[-1]


def _yes_no_target(head: pd.DataFrame, words: dict[str, str]) -> str | None:
    """A column of two values that is named like an outcome, or is the last and the only yes/no one."""
    named = (name for name, text in words.items() if _OUTCOME_NAME.fullmatch(text))
    if found := [name for name in named if head[name].nunique() == 2]:
        return found[-1]
    *others, last = head.columns[-200:]
    values = set(head[last].dropna().unique()[:3])
    if len(values) != 2 or not says_yes_or_no(list(levels_of(head[last].dropna())[1][:2])):
        return None
    is_alone = not any(set(head[name].dropna().unique()[:3]) == values for name in others)
    return (
        last
        if is_alone and len(others) > 2 and not bookkeeping(head[[last]], head.columns, len(head))
        else None
    )


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[(\[（].*[)\]）]|[\W_]", " ", name)
    return " ".join(spaced.lower().split())
