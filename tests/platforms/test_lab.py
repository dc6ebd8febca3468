"""JupyterLab as `make lab` starts it, used through a real browser."""

import json
import os
import re
import socket
import subprocess
import time
from contextlib import suppress
from urllib.parse import urlsplit

import psutil
import pytest
import requests
from playwright.sync_api import expect

from series import ALL, CHOSEN, REPORTS, each, read, run, uses

SETTINGS = {
    # Draw the cells that are off screen too, and follow the browser's light or dark theme.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/themes": {"adaptive-theme": True},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
}
NOTEBOOK = "window.jupyterapp?.shell.currentWidget"
PROSE = """cells => cells.map(cell => {
    const copy = cell.cloneNode(true);
    copy.querySelectorAll("code, mjx-container").forEach(part => part.remove());
    return copy.textContent;
})"""
CUT_OFF = """form => [form, ...form.querySelectorAll("div")]
    .filter(box => box.scrollHeight > box.clientHeight + 2 || box.scrollWidth > box.clientWidth + 2)
    .map(box => box.className)"""
LINES = """cell => {
    const text = document.createRange();
    text.selectNodeContents(cell);
    return text.getClientRects().length;
}"""
FILMS = ["Dr. Strangelove", "Fargo", "Casablanca", "Vertigo", "Babe", "Jaws", "Heat", "Cinderella"]


@pytest.fixture(scope="module")
def lab(make, tmp_path_factory):
    """The address that the server prints for the reader, with its token."""
    home = tmp_path_factory.mktemp("jupyter")
    for plugin, values in SETTINGS.items():
        path = home / "lab/user-settings/@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = f"--no-browser --port={port} --expose-app-in-browser"
    flags += " --LabApp.extension_manager=readonly"  # the default one would ask PyPI for a list
    environment = os.environ | {"JUPYTER_CONFIG_DIR": str(home), "JUPYTER_RUNTIME_DIR": str(home)}
    log = home / "log"
    with log.open("w") as file:
        command = [*make, "lab", f"LAB_FLAGS={flags}"]
        server = psutil.Popen(command, env=environment, stdout=file, stderr=subprocess.STDOUT)
    try:
        deadline = time.monotonic() + 300
        while not (url := re.search(r"http://127\.0\.0\.1:\S+token=\w+(?=\s)", log.read_text())):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield url[0]
    finally:
        with suppress(psutil.NoSuchProcess):
            for process in server.children(recursive=True):
                process.terminate()
        server.wait(60)


def endpoint(lab, path):
    return urlsplit(lab)._replace(path=path).geturl()


def close_lesson(page, lab):
    page.goto("about:blank")
    for session in requests.get(endpoint(lab, "/api/sessions")).json():
        requests.delete(endpoint(lab, f"/api/sessions/{session['id']}"))


@pytest.fixture
def page(page, lab, clone):
    page.on("dialog", lambda dialog: dialog.accept())  # "Leave this page?"
    yield page
    close_lesson(page, lab)
    run("git", "restore", "notebooks", cwd=clone)  # a test may have saved one


def wait_for(page, lesson):
    page.wait_for_function(f"{NOTEBOOK}?.context?.path === 'notebooks/{lesson.name}'")
    page.wait_for_function(f"{NOTEBOOK}.sessionContext.session?.kernel?.status === 'idle'")


def open_lesson(page, lab, lesson):
    page.goto(endpoint(lab, f"/lab/tree/notebooks/{lesson.name}") + "&reset")
    wait_for(page, lesson)
    page.evaluate("jupyterapp.shell.collapseLeft()")


def run_all_cells(page, lesson):
    page.evaluate("jupyterapp.commands.execute('notebook:clear-all-cell-outputs')")
    expect(page.locator(".jp-InputPrompt", has_text="[1]")).to_have_count(0)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    cells = sum(cell.cell_type == "code" for cell in read(lesson).cells)
    errors = page.locator("[data-mime-type='application/vnd.jupyter.stderr']")
    last = page.locator(".jp-InputPrompt", has_text=f"[{cells}]")
    expect(last.or_(errors).first).to_be_attached()
    assert errors.all_inner_texts() == []


def test_the_server_is_on_loopback_and_wants_its_token(lab):
    port = urlsplit(lab).port
    listening = [s.laddr for s in psutil.net_connections() if s.status == "LISTEN"]
    assert {address.ip for address in listening if address.port == port} == {"127.0.0.1"}
    contents = endpoint(lab, "/api/contents")
    assert requests.get(contents).status_code == 200
    assert requests.get(contents.split("?")[0]).status_code == 403


def test_it_opens_at_the_first_notebook_which_runs_and_leads_on(lab, page):
    page.goto(lab)
    wait_for(page, ALL[0])
    run_all_cells(page, ALL[0])
    page.locator(f".jp-RenderedMarkdown a[href*='{ALL[1].name}']").first.click()
    wait_for(page, ALL[1])


def save_and_reopen(page, lab, lesson):
    """As on the next day: the outputs are there, but the kernel that made them has gone."""
    page.evaluate("jupyterapp.commands.execute('docmanager:save')")
    page.wait_for_function(f"!{NOTEBOOK}.context.model.dirty")
    close_lesson(page, lab)
    open_lesson(page, lab, lesson)
    expect(page.locator(".jp-InputPrompt", has_text="[1]")).to_have_count(1)


def expect_folded_help(exercise):
    hint, answer = exercise.locator("details > p").first, exercise.locator("details > pre")
    expect(hint).to_be_hidden()
    expect(answer).to_be_hidden()
    exercise.locator("summary", has_text="Hint").click()
    expect(hint).to_be_visible()
    expect(answer).to_be_hidden()
    exercise.locator("summary", has_text="Worked answer").click()
    expect(answer).to_contain_text("def ", use_inner_text=True)
    expect(answer).to_be_visible()


def type_and_run(page, cell, last_line):
    cell.locator(".cm-line").last.click()
    page.keyboard.press("End")
    page.keyboard.press("Shift+Home")
    page.keyboard.type(last_line)
    page.keyboard.press("Control+Enter")


def test_a_typed_answer_is_checked(lab, page):
    open_lesson(page, lab, ALL[0])
    run_all_cells(page, ALL[0])
    cell = page.locator(".jp-CodeCell", has_text="%%exercise")
    verdict = cell.locator(".helpers-exercise > p")
    expect(verdict).to_contain_text("Your turn")
    answers = {
        "return np.mean((truth - guesses) ** 2)": "✗ Not yet. That is the mean squared error",
        "return np.mean(truth - gueses)": "✗ Not yet. Line 4 raised NameError",
        "return np.mean((guesses - truth) ** 2) ** 0.5": "✓ Right",
    }
    for answer, reply in answers.items():
        type_and_run(page, cell, answer)
        expect(verdict).to_contain_text(reply)
    expect_folded_help(cell)
    cell.screenshot(path=REPORTS / "lab" / "exercise.png")


@each([path for path in CHOSEN if uses(path, "%%exercise")])
def test_help_is_folded_in_a_lesson_that_has_not_been_run(lesson, lab, page):
    """JupyterLab does not trust these outputs, and strips some of their HTML."""
    open_lesson(page, lab, lesson)
    cells = page.locator(".jp-CodeCell", has_text="%%exercise")
    expect(cells).to_have_count(sum(c.source.startswith("%%exercise") for c in read(lesson).cells))
    expect(cells.locator(".jp-RenderedHTML.jp-mod-trusted")).to_have_count(0)
    for cell in cells.all():
        expect_folded_help(cell)


@each([path for path in CHOSEN if uses(path, "folded=")])
def test_folded_source_opens_on_a_click(lesson, lab, page):
    open_lesson(page, lab, lesson)
    folds = page.locator(".jp-OutputArea .jp-RenderedMarkdown details")
    expect(folds).to_have_count(sum(cell.source.count("folded=") for cell in read(lesson).cells))
    for fold in folds.all():
        expect(fold.locator("pre")).to_be_hidden()
        fold.locator("summary").click()
        expect(fold.locator("pre")).to_contain_text("def ", use_inner_text=True)


def expect_sliders_to_move(page, lesson):
    panels = page.locator(".helpers-slider")
    expect(panels).to_have_count(sum("plots.slider(" in c.source for c in read(lesson).cells))
    for number, panel in enumerate(panels.all(), start=1):
        figure, handle = panel.locator("img:visible"), panel.locator("input[type=range]")
        handle.press("Home")
        seen = []
        for _ in range(panel.locator("img").count()):
            expect(figure).to_have_count(1)
            assert figure.get_attribute("alt").endswith(f": {panel.locator('b').inner_text()}")
            seen.append(figure.get_attribute("src"))
            handle.press("ArrowRight")
        assert len(set(seen)) == len(seen) > 1
        handle.click()  # in the middle of its track
        expect(figure).not_to_have_attribute("src", seen[-1])
        panel.screenshot(path=REPORTS / "lab" / f"{lesson.stem}-slider-{number}.png")


@each([path for path in CHOSEN if uses(path, "plots.slider(")])
def test_each_slider_moves_even_when_its_kernel_has_gone(lesson, lab, page):
    open_lesson(page, lab, lesson)
    run_all_cells(page, lesson)
    expect_sliders_to_move(page, lesson)
    save_and_reopen(page, lab, lesson)
    expect_sliders_to_move(page, lesson)
    assert "model not found" not in page.locator(".jp-Notebook").inner_text()


@each([path for path in CHOSEN if uses(path, "RatingForm(")])
def test_films_can_be_rated_and_removed_in_the_form(lesson, lab, page):
    open_lesson(page, lab, lesson)
    run_all_cells(page, lesson)
    form = page.locator(".helpers-form")
    title = form.get_by_placeholder("Type a film's title")
    remove = form.get_by_role("button", name="Remove")
    reasons = form.locator("tbody td:last-child")

    title.fill("Psycho")
    form.get_by_role("button", name="Rate", exact=True).click()
    expect(reasons).to_have_text(["Psycho (1960)"] * 10)
    for count, film in enumerate(FILMS, start=2):
        expect(title).to_have_value("")
        title.press_sequentially(film)
        title.press("Enter")
        expect(remove).to_have_count(count)
    title.press_sequentially("Toy Storey")
    title.press("Enter")
    expect(form).to_contain_text("Toy Story (1995)")
    expect(remove).to_have_count(1 + len(FILMS))
    expect(reasons).to_have_count(10)
    for theme in "light", "dark":
        use_theme(page, theme)
        form.screenshot(path=REPORTS / "lab" / f"{lesson.stem}-rating-{theme}.png")
    for width in 1100, 600:
        page.set_viewport_size({"width": width, "height": 1400})
        form.scroll_into_view_if_needed()
        assert form.evaluate(CUT_OFF) == []
        assert form.locator("tbody th").last.evaluate(LINES) == 1  # "10" is not split in two

    for count in range(len(FILMS), 0, -1):
        remove.first.click()
        expect(remove).to_have_count(count)
    expect(form).not_to_contain_text("Psycho (1960) ★")
    expect(reasons).to_have_text([re.compile(FILMS[-1])] * 10)

    save_and_reopen(page, lab, lesson)
    output = page.locator(".jp-CodeCell", has_text="RatingForm(titles").locator(".jp-OutputArea")
    expect(output).to_contain_text("model not found")  # JupyterLab's words, which ours cover
    assert "model not found" not in page.locator(".jp-Notebook").inner_text()
    view = output.locator(".jupyter-widgets")
    assert "Run this cell" in view.evaluate("view => getComputedStyle(view, '::before').content")
    output.screenshot(path=REPORTS / "lab" / f"{lesson.stem}-rating-reopened.png")


def use_theme(page, theme):
    page.emulate_media(color_scheme=theme)
    expect(page.locator("body")).to_have_attribute("data-jp-theme-name", re.compile(theme, re.I))
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)


@each(CHOSEN)
def test_the_lesson_is_drawn_in_both_themes(lesson, lab, page):
    """Also saves it, a screen at a time, for a person to judge."""
    open_lesson(page, lab, lesson)
    cells = read(lesson).cells
    prose = page.locator(".jp-MarkdownOutput")
    expect(prose).to_have_count(sum(cell.cell_type == "markdown" for cell in cells))
    if any("$$" in cell.source for cell in cells if cell.cell_type == "markdown"):
        expect(page.locator("mjx-container[display]").first).to_be_attached()
    scroller = page.locator(".jp-WindowedPanel-outer")
    for old in REPORTS.glob(f"lab/{lesson.stem}-page-*"):
        old.unlink()
    for theme in "light", "dark":
        use_theme(page, theme)
        height, screen = scroller.evaluate("box => [box.scrollHeight, box.clientHeight]")
        for number, top in enumerate(range(0, height - screen, screen - 50), start=1):
            scroller.evaluate("(box, top) => { box.scrollTop = top }", top)
            page.screenshot(path=REPORTS / "lab" / f"{lesson.stem}-page-{number:02}-{theme}.png")
    assert page.locator("mjx-merror, mjx-container [style*='color: red']").count() == 0
    assert [text for text in prose.evaluate_all(PROSE) if re.search(r"\$\$|\\[a-z]+", text)] == []
    assert page.locator(".jp-Notebook img").evaluate_all("all => all.every(i => i.naturalWidth)")
