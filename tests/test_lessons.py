"""What every lesson must have, read from the stored notebooks."""

import builtins
import importlib
import re
import symtable
from pathlib import Path

import nbformat
import pytest

import article_map
import study_time
from helpers import exercises
from helpers._resources import settings

ROOT = Path(__file__).parents[1]
LESSONS = {int(path.name[:2]): path for path in sorted(ROOT.glob("notebooks/*.ipynb"))}
# What a reader who holds the articles will look for.
IN_THE_ARTICLES = {
    (1, "listing"): ["read_csv", "KMeans(n_clusters=2)", "KMeans(n_clusters=4)"],
    (1, "figure"): ["Delivery Fleet Data", "two clusters", "four clusters", "elbow"],
    (1, "output"): ["df.head()"],
    (2, "listing"): ["x and y", "batch gradient descent", "stochastic gradient descent"],
    (2, "figure"): ["house prices"],
    (2, "output"): ["batch trace", "stochastic trace"],
    (3, "listing"): [
        "read_csv",
        "train_test_split",
        "train_data_matrix",
        "rmse",
        "sparsity",
        "svds",
    ],
    (3, "figure"): ["user-item matrix", "U, Σ and V"],
    (3, "output"): ["numbers of users", "User based CF RMSE", "sparsity", "User-based CF MSE"],
    (4, "listing"): ["ua.base", "ua.test", "pivot", "pairwise_distances", "predict"],
    (4, "output"): ["ratings_train.head()", "ratings_test.head()", "shapes", "user_prediction"],
    (5, "listing"): ["MF", "MF.train", "MF.mse", "MF.sgd", "MF.get_rating", "MF.full_matrix"],
    (5, "figure"): ["P and Q"],
    (6, "output"): ["matrix of case 1", "matrix of case 2", "recall in case 1", "recall in case 2"],
    (7, "listing"): ["load_dataset", "createC1", "scanD", "aprioriGen", "apriori", "generateRules"]
    + ["calc_confidence", "rules_from_conseq"],
    (7, "figure"): ["five baskets", "15 itemsets", "rules of {0, 1, 2, 3}"],
    (7, "output"): ["soy milk", "confidence 0.7", "confidence 0.5"],
}
MOST_MINUTES = 44  # "about 40"
each_lesson = pytest.mark.parametrize("number", LESSONS)


def cells(number, kind="code"):
    notebook = nbformat.read(LESSONS[number], as_version=4)
    return [cell for cell in notebook.cells if cell.cell_type == kind]


def code_in(sections):
    return [cell for section in sections for cell in section.cells if cell.cell_type == "code"]


def main_thread(number):
    sections = study_time.sections(LESSONS[number])
    return code_in(section for section in sections if not section.is_optional)


def shown(cell):
    return "".join(o.get("text") or " ".join(o.data) for o in cell.outputs)


@pytest.mark.parametrize(("number", "kind"), IN_THE_ARTICLES)
def test_nothing_of_the_articles_is_missing(number, kind):
    found = [e for e in article_map.entries() if (e.lesson, e.kind) == (LESSONS[number], kind)]
    for name in IN_THE_ARTICLES[number, kind]:
        whole_name = rf"(?<!\w){re.escape(name)}(?!\w)"
        assert any(re.search(whole_name, entry.name) for entry in found), name
    for entry in found:
        if kind == "output":
            assert "✓" in shown(entry.cell), entry.name
        elif kind == "figure":
            assert re.search("image/png|text/html", shown(entry.cell)), entry.name
        elif re.fullmatch(r"[\w.]+", entry.name):
            assert re.search(rf"(def |class |\n){entry.name.split('.')[-1]}\b", entry.cell.source)


def test_the_map_of_the_articles_is_up_to_date():
    assert article_map.PAGE.read_text("utf-8") == article_map.page()


def test_every_published_value_is_compared():
    code = "".join(cell.source for number in LESSONS for cell in cells(number))
    compared = set(re.findall(r'published\.compare\(\s*"(\w+)"', code))
    assert compared == set(settings("published.toml"))


@pytest.mark.parametrize("number", range(1, 10))
def test_a_lesson_has_exercises_to_type_into_and_values_to_change(number):
    typed_into = [cell for cell in cells(number) if cell.source.startswith("%%exercise")]
    assert typed_into == [c for c in cells(number) if "exercise" in c.metadata.get("tags", [])]
    assert sum(cell in main_thread(number) for cell in typed_into) >= 3
    names = [cell.source.split()[1] for cell in typed_into]
    module = importlib.import_module(f"helpers.exercises.{names[0].partition('.')[0]}")
    assert {name.partition(".")[2] for name in names} == {e.name for e in module.EXERCISES}
    for name, cell in zip(names, typed_into, strict=True):
        assert cell.outputs[-1].data["text/plain"].startswith("✎")
        exercise = exercises.find(name)
        assert len(exercise.mistakes) >= 2
        for message, mistaken in exercise.mistakes.items():
            assert exercise.check(mistaken) == (False, message)
    assert sum(cell.source.count("  # try: ") for cell in cells(number)) >= 4


@each_lesson
def test_nbval_checks_every_cell_and_none_stops_a_reader_with_an_assert(number):
    for cell in cells(number):
        assert cell.execution_count
        assert not re.search(r"^\s*assert |np\.testing", cell.source, re.MULTILINE)


@each_lesson
def test_a_lesson_takes_about_forty_minutes(number):
    assert study_time.main_minutes(LESSONS[number]) <= MOST_MINUTES


@each_lesson
def test_optional_parts_follow_the_lesson(number):
    sections = study_time.sections(LESSONS[number])
    is_optional = [section.is_optional for section in sections]
    assert is_optional == sorted(is_optional)


def globals_read(scope):
    own = {name.get_name() for name in scope.get_symbols() if name.is_global()}
    return own.union(*map(globals_read, scope.get_children()))


def undefined_names(cells):
    code = "\n".join(cell.source for cell in cells if not cell.source.startswith("%%exercise"))
    top = symtable.symtable(code, "lesson", "exec")
    defined = {name.get_name() for name in top.get_symbols() if name.is_local()}
    return globals_read(top) - defined - set(dir(builtins))


@each_lesson
def test_an_optional_part_needs_no_other(number):
    for section in study_time.sections(LESSONS[number]):
        if section.is_optional:
            cells = [*main_thread(number), *code_in([section])]
            assert undefined_names(cells) == set(), section.heading


def test_a_name_from_a_skipped_part_would_be_noticed():
    cell = nbformat.v4.new_code_cell("import os\nx = len(y)\ndef f(a):\n    return a + x + z")
    assert undefined_names([cell]) == {"y", "z"}


def test_study_time_counts_what_the_reader_meets(tmp_path):
    code = nbformat.v4.new_code_cell
    text = nbformat.v4.new_markdown_cell
    six_lines = "import os\n\n" + "x = 1\n" * 6
    printed = [nbformat.v4.new_output("stream", text="1")]
    exercise = "%%exercise descent.step\ndef step(theta, X, y, rate):\n    'Doc.'\n    ..."
    lesson = [
        text("word " * 300 + "$$a + b$$"),  # 2 minutes, and 0.75 for the formula
        code(six_lines),  # 0.5
        code(six_lines, outputs=printed, metadata={"tags": ["hide-input"]}),  # 0.25
        code(exercise, metadata={"tags": ["exercise"]}),  # 2, and 0.75 for each of 3 statements
        text("word " * 150 + "\n\n## Optional: more\n\n" + "word " * 999),  # 1
        code(six_lines),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=lesson), tmp_path / "lesson.ipynb")
    assert study_time.main_minutes(tmp_path / "lesson.ipynb") == pytest.approx(8.75)


def test_start_here_does_not_say_ready_before_it_is_run():
    assert not any("✓" in shown(cell) for cell in cells(0))
