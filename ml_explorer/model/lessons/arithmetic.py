"""Sums such as "(a + b*x - y)^2 / 2". They are read into a tree and worked out here, never run as code."""

import ast
import math
import operator
from collections.abc import Callable, Collection, Mapping

from ml_explorer.common.text import InputError, check_among

_LONGEST = 300  # characters, which also bounds the depth of the tree
_OPERATORS: dict[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}
_OF_ONE: dict[str, Callable[[float], float]] = {
    "abs": abs,
    "sqrt": math.sqrt,
    "exp": math.exp,
    "ln": math.log,
}
_OF_MANY: dict[str, Callable[[list[float]], float]] = {
    "min": min,
    "max": max,
    "mean": lambda numbers: math.fsum(numbers) / len(numbers),
}


def _refusal(source: str) -> InputError:
    return InputError("“{text}” is not a sum like “(a + b*x)^2 / 2”.", text=source[:80])


def _tree(source: str) -> ast.expr:
    if len(source) > _LONGEST:
        raise _refusal(source)
    try:
        return ast.parse(source.strip().replace("^", "**"), mode="eval").body
    except (SyntaxError, ValueError):
        raise _refusal(source) from None


def _or_nan(function: Callable[..., float], *arguments: object) -> float:
    try:
        return function(*arguments)
    except (ArithmeticError, ValueError):
        return math.nan


def value_of(source: str, numbers: Mapping[str, float]) -> float:
    """Not finite where the sum is undefined, as on dividing by zero."""

    def worked_out(node: ast.expr) -> float:
        match node:
            case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
                return _or_nan(float, number)
            case ast.Name(id=name):
                check_among([name], numbers)
                return numbers[name]
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return -worked_out(operand)
            case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
                return _or_nan(_OPERATORS[type(sign)], worked_out(left), worked_out(right))
            case ast.Call(func=ast.Name(id=name), args=[only], keywords=[]) if name in _OF_ONE:
                return _or_nan(_OF_ONE[name], worked_out(only))
            case ast.Call(func=ast.Name(id=name), args=[_, *_] as several, keywords=[]) if name in _OF_MANY:
                return _or_nan(_OF_MANY[name], [worked_out(each) for each in several])
        raise _refusal(source)

    return worked_out(_tree(source))


def check_sum(source: str, names: Collection[str]) -> None:
    """Raises InputError unless it is a sum of these names."""
    value_of(source, dict.fromkeys(names, 1.0))
