"""The numbers on one printed line, and what the words beside them call each."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from ml_explorer.model.settings.check import Label

Role = Label | Literal["other"]  # "other" is known to be no part of the run: a time, α, R²

NUMBER = r"[-+]?(?:(?:\d{1,320}(?:\.\d{0,60})?|\.\d{1,60})(?:e[-+]?\d{1,3})?|(?:nan|inf)\b)"
# Words and digits that say nothing about the run.
_NOISE = re.compile(
    r"gradient[ _]descent|梯度下降|shape=\([\d, ]{0,30}\)|dtype=[\w.]{1,20}"
    r"|grad_fn=<\w{1,40}>|requires_grad=\w{1,5}|(?:np\.)?(?:float\d{2}|int\d{2}|array|tensor|matrix)(?=\()"
    r"|\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d(?:[.,]\d{1,6})?"  # a log's date and time
    r"|(?<=\d) ?(?:/|of) ?\d{1,9}"  # the total in "5/400"
    r"|(?<=j)\((?:θ|theta|w, ?b)\)"  # the argument in "J(θ)"
)
# A name takes its index with it: theta0, theta[0] =, theta(1):, Theta 0:
_NAME = (
    r"[a-zα-ω∂∇_][a-zα-ω∂∇_\d/]{0,40}(?:[\[(]\d{1,4}(?:, ?\d{1,4})?[\])](?= ?[=:])|(?<=theta) \d(?= ?[=:]))?"
)
_TOKEN = re.compile(rf"(?P<number>(?<![\d.]){NUMBER})|{_NAME}|[\u4e00-\u9fff]{{1,40}}")
_ROLES: dict[Role, re.Pattern[str]] = {
    "other": re.compile(
        r"^(?:alpha|α|lr|rate|learning_rate|time|elapsed|r2|norm)$|学习率|學習率|时间|時間|耗时|耗時"
    ),
    "gradient": re.compile(r"^(?:grad|∇|∂|d[jl]_?/?d|d_?(?:w|b|θ|theta)(?![a-z]))|_grad|梯度|偏导|偏導"),
    "cost": re.compile(r"^j(?![a-z])|cost|loss|^mse$|^err(?:or)?$|代价|代價|损失|損失|成本|误差|誤差"),
    "theta": re.compile(
        r"theta|θ|β|^[wb](?![a-z])|^(?:beta|weight|bias|slope|intercept|coef|param)"
        r"|参数|參數|权重|權重|偏置|偏差|截距|斜率|系数|係數"
    ),
    "step": re.compile(r"^(?:i|it|iters?|iterations?|epochs?|steps?)$|迭代|疊代|第|[轮輪步次]"),
}
_COUNTED = re.compile(r"^(?:iterations|epochs|steps)$|^[轮輪步次]")  # these follow their number
_NOT_A_RESULT = re.compile(r"expected|initial|初始|预期|預期|期望")


@dataclass(frozen=True)
class Entry:
    name: str  # the word that labels it, as "theta0"; "" if there is none
    role: Role
    value: Decimal


def role_of(name: str) -> Role:
    return next((role for role, pattern in _ROLES.items() if pattern.search(name)), "")


def _runs(line: str) -> list[tuple[list[str], list[Decimal]]]:
    """The line as words followed by numbers, again and again. Either may be missing at its ends."""
    runs: list[tuple[list[str], list[Decimal]]] = [([], [])]
    for token in _TOKEN.finditer(_NOISE.sub(" ", line.lower())):
        if token["number"]:
            runs[-1][1].append(Decimal(token[0]))
        elif runs[-1][1]:
            runs.append(([token[0]], []))
        else:
            runs[-1][0].append(token[0])
    return runs


def named(words: list[str], values: list[Decimal]) -> list[Entry]:
    """Values that come after these words: one each as in "w, b: 2 1", or all for the last that is known."""
    known = [word for word in words if role_of(word)]
    if any(_NOT_A_RESULT.search(word) for word in words):
        return [Entry("", "other", value) for value in values]
    if len(words) == len(values) or len(known) == len(values):
        names = known if len(known) == len(values) else words
    elif len({role_of(word) for word in known}) > 1 and len(values) > 1:
        names = [""] * len(values)  # "θ and J: …" does not say where one ends
    else:
        names = (known or words or [""])[-1:] * len(values)
    return [Entry(name, role_of(name), value) for name, value in zip(names, values, strict=True)]


def read_line(line: str) -> tuple[list[Entry], list[str]]:
    """Its entries, and the words after the last of them, which may name what the next lines hold."""
    entries: list[Entry] = []
    waiting: list[str] = []  # in "Cost after iteration 5: 0.3", "cost" waits for its number
    runs = _runs(line)
    for place, (own_words, values) in enumerate(runs):
        words = waiting + own_words
        if not values:
            return entries, words
        following = runs[place + 1][0][0] if place + 1 < len(runs) else ""
        has_step = any(entry.role == "step" for entry in entries)
        is_step = (words and role_of(words[-1]) == "step") or (
            len(values) == 1 and _COUNTED.search(following)
        )
        if is_step and not has_step and values[0].is_finite() and values[0] == values[0].to_integral_value():
            entries.append(Entry("step", "step", values[0]))
            values = values[1:]
            has_step = True
        if has_step or len(values) == 1:
            words = [word for word in words if role_of(word) != "step"]
        entries += named(words, values)
        waiting = [] if values else [word for word in words if role_of(word)]
    return entries, waiting
