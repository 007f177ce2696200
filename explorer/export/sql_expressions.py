"""A tree as one SQL expression, built from the leaves up and nested as little as it can be."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.base.threads import current_job
from explorer.export.dialects import Dialect
from explorer.export.sql_columns import SqlColumns
from explorer.export.sql_syntax import Expression
from explorer.tree.conditions import Condition, branch_conditions
from explorer.tree.tree import Tree

_TERMS_IN_A_ROW = 30  # a longer sum is grouped, for parsers nest it one level a term


def shares_rows(tree: Tree) -> bool:
    """Whether a missing value can send a row down several branches."""
    shares = tree.shares[1:]
    return bool(((shares > 0) & (shares < 1)).any())


def too_large(dialect: Dialect, how: str) -> InputError:
    return InputError(
        f"The tree is too {how} for one {dialect.title} query. Prune it, limit its depth, or use the "
        "Python export, which has no limit."
    )


class Writer:
    """Writes expressions over one tree, and stops as soon as they outgrow the dialect."""

    def __init__(self, tree: Tree, columns: SqlColumns) -> None:
        self.tree = tree
        self.dialect = columns.dialect
        self._columns = columns
        self._size = 0
        self._inner = np.flatnonzero(~tree.is_leaf)[::-1].tolist()  # children before their parents
        self._tests: dict[int, tuple[list[str], str]] = {}

    def choice(self, results: Sequence[str]) -> Expression:
        """The result of the one leaf that a row reaches.

        The most nested child carries on its parent's CASE, so n leaves nest at most log2(n) deep.
        """
        chains: dict[int, Expression] = {}  # a CASE's lines after the first, in reverse
        for node in self._inner:
            children = self.tree.children(node)
            tests, _ = self._tests_at(node)
            last = max(children, key=lambda child: (chains[child].cases if child in chains else 0, child))
            chain = chains.pop(last, None) or Expression(["END", f"  ELSE {results[last]}"], cases=1)
            for child, test in reversed(list(zip(children, tests, strict=True))):
                if child != last:
                    result = _case(chains.pop(child)) if child in chains else Expression([results[child]])
                    chain.lines += reversed(result.wrapped(self._counted(f"  WHEN {test} THEN ")))
                    chain.cases = max(chain.cases, result.cases + 1)
            chains[node] = self._checked(chain)
        return _case(chains[0]) if chains else Expression([results[0]])

    def score(self, outputs: Array) -> Expression:
        """One of `Tree.outputs`' columns: at each node, the sum of child's score × (1, 0 or its share)."""
        scores: dict[int, Expression] = {}
        counts = self.tree.sum_upwards(self.tree.is_leaf & (outputs != 0)) > 0
        for node in self._inner:
            if counts[node]:
                scores[node] = self._checked(self._sum(self._terms(node, outputs, scores)))
        return scores.get(0) or Expression([self.dialect.real(outputs[0] if counts[0] else 0.0)])

    def _terms(self, node: int, outputs: Array, scores: dict[int, Expression]) -> list[Expression]:
        """A term for each child that is split further, and one for all the leaves."""
        tests, known = self._tests_at(node)
        terms = []
        whens = []
        unknown = 0.0
        for child, test in zip(self.tree.children(node), tests, strict=True):
            share = self.tree.shares[child]
            if child in scores:
                weight = self._case_of([f"WHEN {test} THEN 1e0"], known, share)
                below = scores.pop(child)
                lines = [*below.wrapped("(", ")"), f"* {weight}"]
                terms.append(Expression(lines, 1, below.brackets + 1, below.height + 1))
            elif self.tree.is_leaf[child] and outputs[child]:
                whens.append(f"WHEN {test} THEN {self.dialect.real(outputs[child])}")
                unknown += share * outputs[child]
        return terms + ([Expression([self._case_of(whens, known, unknown)], 1)] if whens else [])

    def _case_of(self, whens: list[str], known: str, unknown: float) -> str:
        rest = f"WHEN {known} THEN 0e0 ELSE {self.dialect.real(unknown)}" if unknown else "ELSE 0e0"
        return self._counted(f"CASE {' '.join(whens)} {rest} END")

    def _sum(self, terms: list[Expression]) -> Expression:
        terms.sort(key=lambda term: -term.brackets)  # a parser holds least while it reads the first term
        while len(terms) > _TERMS_IN_A_ROW:
            starts = range(0, len(terms), _TERMS_IN_A_ROW)
            groups = [_added(terms[start : start + _TERMS_IN_A_ROW]) for start in starts]
            terms = [Expression(g.wrapped("(", ")"), 1, g.brackets + 1, g.height) for g in groups]
        return _added(terms)

    def _tests_at(self, node: int) -> tuple[list[str], str]:
        """Each branch's test, and the test that the value does not count as missing."""
        current_job().check()
        if node not in self._tests:
            split = self.tree.node(node)
            known = Condition(split.column, missing=0.0)
            if split.column.kind == "categorical" and split.other_branch is None:
                known = replace(known, codes=frozenset(split.branch_by_code), negated=False)
            *tests, known_test = map(self._columns.test, (*branch_conditions(self.tree, node), known))
            self._tests[node] = tests, known_test
        return self._tests[node]

    def _counted(self, text: str) -> str:
        self._size += len(text)
        if self._size > self.dialect.most_bytes:
            raise too_large(self.dialect, "large")
        return text

    def _checked(self, found: Expression) -> Expression:
        most = self.dialect
        if found.cases > most.most_cases or found.brackets > most.most_brackets:
            raise too_large(most, "deep")
        if found.height > most.most_height:
            raise too_large(most, "deep")
        return found


def _case(chain: Expression) -> Expression:
    return Expression(["CASE", *reversed(chain.lines)], chain.cases)


def _added(terms: list[Expression]) -> Expression:
    lines = list(terms[0].lines)
    for term in terms[1:]:
        lines += [f"+ {term.lines[0]}", *term.lines[1:]]
    brackets = max(term.brackets + 2 * (position > 0) for position, term in enumerate(terms))
    height = max(term.height + len(terms) - max(position, 1) for position, term in enumerate(terms))
    return Expression(lines, 1, brackets, height)
