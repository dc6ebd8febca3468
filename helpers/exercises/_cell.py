"""Running an exercise's cell so that nothing in it can stop the notebook, or change it."""

import __future__

import _thread
import ast
import copy
import re
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from html import escape
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.core.inputtransformer2 import TransformerManager
from IPython.display import display

from helpers.exercises._exercise import Exercise, Verdict, find

FILE_NAME = "<exercise>"
MOST_SECONDS = 10
UNTOUCHED = "Your turn: put your code in place of each `...`, and run this cell to check it."
WHOLE_ARRAY_AS_ONE_TRUTH = (
    "asks whether a whole array is true. `if`, `and`, `or` and `not` take one value at a time. "
    "For arrays, use `np.where`, `&`, `|` and `~`."
)
# A pasted worked answer may name types that the notebook has not imported.
LAZY_ANNOTATIONS = __future__.annotations.compiler_flag


def run_cell(line: str, cell: str) -> None:
    """Run the reader's code apart from the notebook, check it, and offer a hint and an answer."""
    try:
        exercise = find(line)
    except LookupError as error:
        print(error)
        return
    shell = get_ipython()
    verdict = judge(exercise, cell, shell.user_ns if shell else {})
    bundle = {"text/plain": _in_words(verdict), "text/html": _as_html(verdict, exercise)}
    display(bundle, raw=True)


def judge(exercise: Exercise, cell: str, notebook: dict[str, Any]) -> Verdict:
    """What to tell the reader about a cell, given the variables of the notebook around it."""
    try:
        with _time_limit():
            code = "\n" + TransformerManager().transform_cell(cell)  # line 1 is %%exercise
            tree = ast.parse(code, FILE_NAME)
            if _is_untouched(tree, exercise.name):
                return Verdict(False, UNTOUCHED)
            scope = _private_copy(notebook, tree)
            scope.pop(exercise.name, None)  # the notebook's own would pass for the reader's
            _run(tree, scope)
            if not callable(scope.get(exercise.name)):
                return Verdict(False, f"The check needs a function called `{exercise.name}`.")
            return exercise.check(scope[exercise.name])
    except TimeoutError:
        return Verdict(False, f"It ran for {MOST_SECONDS} seconds. Is there a loop with no end?")
    except (Exception, SystemExit) as error:
        return Verdict(False, _explain(error))


def _is_untouched(tree: ast.Module, name: str) -> bool:
    """Whether the function that the reader is to write still has a `...` in place of a value."""
    for function in tree.body:
        if isinstance(function, ast.FunctionDef) and function.name == name:
            return any(_has_gap(node) for node in ast.walk(function))
    return False


def _has_gap(node: ast.AST) -> bool:
    """A `...` that the reader left on a line of its own, beside their code, is no gap."""
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Return):
        return _is_dots(node.value)
    if isinstance(node, ast.While | ast.If) and _is_dots(node.test):
        return True
    if not isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If):
        return False
    values = [line.value if isinstance(line, ast.Expr) else None for line in node.body]
    has_no_code = all(isinstance(value, ast.Constant) for value in values)  # a docstring is none
    return has_no_code and any(map(_is_dots, values))


def _is_dots(value: ast.expr | None) -> bool:
    return isinstance(value, ast.Constant) and value.value is ...


def _private_copy(notebook: dict[str, Any], tree: ast.Module) -> dict[str, Any]:
    """The notebook's variables, with a copy of each one that the cell mentions."""
    scope = dict(notebook)
    mentioned = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    for name in mentioned & scope.keys():
        with suppress(Exception):  # a module, or a table that lives in Spark, cannot be copied
            scope[name] = copy.deepcopy(scope[name])
    return scope


def _run(tree: ast.Module, scope: dict[str, Any]) -> None:
    """As a notebook does: run every statement, and show the value of the last."""
    last = tree.body[-1] if tree.body else None
    shown = last.value if isinstance(last, ast.Expr) else None
    statements = ast.Module(tree.body[:-1] if shown else tree.body, type_ignores=[])
    exec(compile(statements, FILE_NAME, "exec", LAZY_ANNOTATIONS), scope)
    if shown:
        value = eval(compile(ast.Expression(shown), FILE_NAME, "eval"), scope)
        if value is not None:
            display(value)


@contextmanager
def _time_limit() -> Iterator[None]:
    """Press the stop button for the reader when time is up. Their own press passes through."""
    expired = threading.Event()

    def interrupt() -> None:
        expired.set()
        _thread.interrupt_main()

    timer = threading.Timer(MOST_SECONDS, interrupt)
    timer.start()
    try:
        yield
    except KeyboardInterrupt:
        if expired.is_set():
            raise TimeoutError from None
        raise
    finally:
        timer.cancel()


def _explain(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return f"Python cannot read line {error.lineno}: {error.msg}."
    frames = traceback.extract_tb(error.__traceback__)
    own_lines = [frame.lineno for frame in frames if frame.filename == FILE_NAME]
    where = f"Line {own_lines[-1]}" if own_lines else "Calling your function"
    if "truth value of an array" in str(error):  # NumPy's own advice, `any` or `all`, misleads here
        return f"{where} {WHOLE_ARRAY_AS_ONE_TRUTH}"
    return f"{where} raised {type(error).__name__}: {error}"


def _in_words(verdict: Verdict) -> str:
    if verdict.message == UNTOUCHED:
        return f"✎ {verdict.message}"
    return f"✓ {verdict.message}" if verdict.passed else f"✗ Not yet. {verdict.message}"


def _as_html(verdict: Verdict, exercise: Exercise) -> str:
    code = f'<pre style="padding: 0.5em 1em"><code>{escape(exercise.worked_answer)}</code></pre>'
    parts = [
        _paragraph(_in_words(verdict)),
        _folded("Hint", _paragraph(exercise.hint)),
        _folded("Worked answer", code + _paragraph(exercise.why)),
    ]
    return '<div class="helpers-exercise mathjax_ignore">\n' + "\n".join(parts) + "\n</div>"


def _paragraph(text: str) -> str:
    with_code = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))
    return f"<p>{with_code}</p>"


def _folded(title: str, contents: str) -> str:
    summary = f'<summary style="cursor: pointer; display: list-item">{title}</summary>'
    return f"<details>{summary}{contents}</details>"
