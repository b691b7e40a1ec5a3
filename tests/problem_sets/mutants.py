"""Every small change to a function's body: a sign, a dropped term or factor, min for max."""

import ast
import copy

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
PAIRS = [
    *[("min", "max"), ("argmin", "argmax"), ("minimum", "maximum"), ("mean", "sum")],
    *[("median", "mean"), ("var", "std"), ("ceil", "floor"), ("sin", "cos"), ("cdf", "sf")],
]
NAMES = dict(PAIRS) | {second: first for first, second in PAIRS}


def _replacements(node):
    if isinstance(node, ast.BinOp):
        yield from (node.left, node.right)
        yield from (
            ast.BinOp(node.left, op(), node.right) for op in OPERATORS.get(type(node.op), [])
        )
    elif isinstance(node, ast.Compare):
        for op in OPERATORS.get(type(node.ops[0]), []):
            yield ast.Compare(node.left, [op()], node.comparators)
    elif isinstance(node, ast.UnaryOp):
        yield node.operand
    elif isinstance(node, ast.Constant) and type(node.value) in (int, float):
        yield from (ast.Constant(node.value + step) for step in (-1, 1))
    elif isinstance(node, ast.Attribute) and node.attr in NAMES:
        yield ast.Attribute(node.value, NAMES[node.attr], ast.Load())
    elif isinstance(node, ast.Call) and len(node.args) == 1:
        yield node.args[0]


class _Replace(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def mutants(source):
    """The source, with each change made in turn to one of its functions."""
    tree = ast.parse(source)
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    for node in (inner for function in functions for inner in ast.walk(function)):
        for new in _replacements(node):
            changed, old = copy.deepcopy((tree, node))
            yield ast.unparse(_Replace(old, new).visit(changed))
