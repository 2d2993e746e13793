"""The arithmetic of a clause. Rules come inside other people's logs, so it can do nothing else."""

import ast
import re
import warnings
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Final

from engine.limits import MAX_EXPRESSION
from engine.words import quote, suggest

_FUNCTIONS: Final = {"min": min, "max": max}
_TRUTH: Final = {"true": 1, "false": 0}
_ALLOWED: Final = (
    *(ast.Name, ast.Load, ast.Constant, ast.Call, ast.IfExp, ast.BoolOp, ast.And, ast.Or),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod, ast.UnaryOp, ast.USub, ast.Not),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE),
)
_STRAY: Final = re.compile(r"[^\w\s+\-*/%<>=!(),]", re.ASCII)
_GRAMMAR: Final = (
    "Use facts, whole numbers, + - * // %, comparisons, and, or, not, x if c else y, min and max."
)


class ExpressionError(ValueError):
    """An expression that is not allowed. Whoever catches it knows the clause."""


class Expression:
    """A checked expression. `facts` are the names that it uses."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._tree = _parse(text)
        called = {id(node.func) for node in ast.walk(self._tree) if isinstance(node, ast.Call)}
        names = (n.id for n in ast.walk(self._tree) if type(n) is ast.Name and id(n) not in called)
        self.facts = tuple(name for name in dict.fromkeys(names) if name not in _TRUTH)

    def require_facts(self, known: Collection[str]) -> None:
        for name in self.facts:
            if name not in known:
                raise ExpressionError(f"{quote(name)} is not a fact here. {suggest(name, known)}")

    def value(self, facts: Mapping[str, int]) -> int:
        """Work it out, with 1 for true. A division by zero raises `ZeroDivisionError`."""
        from simpleeval import SimpleEval

        evaluator = SimpleEval(functions=_FUNCTIONS, names={**_TRUTH, **facts})
        return int(evaluator.eval(self.text, previously_parsed=self._tree))


@lru_cache(maxsize=2048)
def expression(source: int | str) -> Expression:
    return Expression(str(source))


def _parse(text: str) -> ast.expr:
    if len(text) > MAX_EXPRESSION:
        raise ExpressionError(f"{quote(text)} is past the limit of {MAX_EXPRESSION} characters.")
    if re.search(r"\d\.\d", text):
        raise ExpressionError(f'{quote(text)} may not have a fraction. For a half, write "x // 2".')
    if stray := _STRAY.search(text):
        raise ExpressionError(f"{quote(text)} may not have {quote(stray[0])} in it. {_GRAMMAR}")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, mode="eval").body
    except (SyntaxError, RecursionError, MemoryError):
        is_equals = re.search(r"(?<![<>=!])=(?!=)", text)
        advice = 'To compare, write "==".' if is_equals else _GRAMMAR
        raise ExpressionError(f"{quote(text)} cannot be read. {advice}") from None
    for node in ast.walk(tree):
        if advice := _fault(node):
            raise ExpressionError(f"{quote(text)} is not allowed. {advice}")
    return tree


def _fault(node: ast.AST) -> str:
    """Return what to write instead of a node that is not allowed, or "" if it is."""
    match node:
        case ast.Div():
            return 'To divide, write "//", which rounds down.'
        case ast.Constant() if not isinstance(node.value, int):
            return _GRAMMAR
        case ast.Call(func=ast.Name(id="min" | "max"), args=[_, _, *_]):
            return ""
        case ast.Call():
            return "The only functions are min and max, each of two or more numbers."
    return "" if isinstance(node, _ALLOWED) else _GRAMMAR
