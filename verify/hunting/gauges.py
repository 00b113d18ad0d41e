"""Numbers that steer a search: a user's quantity, and how far a statement is from a truth value."""

import ast
import math
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from numbers import Rational, Real
from typing import Any

from verify.census.conditions import Query
from verify.census.expressions import Evaluator, Expression, Values
from verify.errors import InputError
from verify.multilayer.network import Network
from verify.runtime.open_answers import settled
from verify.trusted import reals

Measure = str | Callable[[Any], Any]

_HUGE = 10**100
_UNDEFINED = 10.0  # the distance of a part that has no value, as when it divides by zero


def approximately(number: Any) -> float:
    exact = number.bounds[0] if isinstance(number, reals.Real) else number
    return float(min(max(exact, -_HUGE), _HUGE))


class Formula(Expression):
    """An expression for a number."""

    def _whole(self, node: ast.expr) -> Evaluator:
        return self._number(node, 0)


class Quantity(Query):
    NOUN, LANGUAGE = "quantity", Formula

    def ask(self, network: Network) -> Fraction:
        """The function's answer. Undecided if it rests on an open interval."""
        answers = []
        # `settled` would let a true answer stand on an interval's ends, so it is given none.
        settled(lambda layers: answers.append(self._given(layers)), network.to_graphs())
        (number,) = answers
        if not isinstance(number, Real) or not math.isfinite(number):
            raise InputError(f"{self.text} must return a finite number, not {number!r}")
        if isinstance(number, Rational):
            return Fraction(int(number.numerator), int(number.denominator))
        return Fraction(float(number))


class Guide(Expression):
    """A statement that also says how nearly it is true, or false."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        if "connected" in self.names:
            self.names = list(dict.fromkeys([*self.names, "components", "k"]))

    def _whole(self, node: ast.expr) -> Evaluator:
        evaluate = super()._whole(node)
        self._distances = {wanted: self._distance(node, wanted) for wanted in (False, True)}
        return evaluate

    def distance(self, values: Values, wanted: bool) -> float:
        """0 exactly if the statement's truth is as wanted."""
        return 0.0 if self(values) == wanted else max(1.0, self._distances[wanted](values))

    def _distance(self, node: ast.expr, wanted: bool) -> Evaluator:
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return self._distance(operand, not wanted)
            case ast.BoolOp(op, operands):
                parts = [self._distance(operand, wanted) for operand in operands]
                join: Any = sum if isinstance(op, ast.And) == wanted else min
                return lambda values: join(part(values) for part in parts)
            case ast.Call(ast.Name("implies"), [premise, conclusion]):
                either = ast.BoolOp(ast.Or(), [ast.UnaryOp(ast.Not(), premise), conclusion])
                return self._distance(either, wanted)
            case ast.Compare(left, ops, rest) if len(ops) > 1:
                sides = zip(ops, pairwise([left, *rest]), strict=True)
                links: list[ast.expr] = [ast.Compare(a, [op], [b]) for op, (a, b) in sides]
                return self._distance(ast.BoolOp(ast.And(), links), wanted)
            case ast.Name("connected") if wanted:
                return lambda values: values["components"] - values["k"]
        truth = self._truth(node, 0)
        pair = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
        numbers = [self._number(side, 0) for side in pair]

        def distance(values: Values) -> float:
            try:
                if bool(truth(values)) == wanted:
                    return 0.0
                first, second = [approximately(number(values)) for number in numbers] or (0, 0)
            except ArithmeticError:
                return _UNDEFINED
            return 1 + abs(first - second)

        return distance
