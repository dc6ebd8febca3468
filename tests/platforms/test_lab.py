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

from series import ALL, CHOSEN, REPORTS, each, read, uses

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


@pytest.fixture
def page(page, lab):
    yield page
    page.close()
    for session in requests.get(endpoint(lab, "/api/sessions")).json():
        requests.delete(endpoint(lab, f"/api/sessions/{session['id']}"))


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


@each([path for path in CHOSEN if uses(path, "plots.slider(")])
def test_each_slider_redraws_its_figure(lesson, lab, page):
    open_lesson(page, lab, lesson)
    run_all_cells(page, lesson)
    panels = page.locator(".widget-vbox:has(> .widget-slider):has(> img)")
    expect(panels).to_have_count(sum("plots.slider(" in c.source for c in read(lesson).cells))
    for number, panel in enumerate(panels.all(), start=1):
        figure, handle = panel.locator("img"), panel.locator(".noUi-handle")
        expect(figure).to_have_attribute("src", re.compile("^blob:"))
        before, track = figure.get_attribute("src"), panel.locator(".noUi-base")
        at_start = float(handle.get_attribute("aria-valuenow")) == 0
        track.click(position={"x": track.bounding_box()["width"] - 2 if at_start else 2, "y": 2})
        expect(figure).not_to_have_attribute("src", before)
        figure.evaluate("image => image.decode()")
        panel.screenshot(path=REPORTS / "lab" / f"{lesson.stem}-slider-{number}.png")


@each([path for path in CHOSEN if path.name.startswith("08_")])
def test_rating_a_film_changes_the_recommendations(lesson, lab, page):
    open_lesson(page, lab, lesson)
    run_all_cells(page, lesson)
    title = page.get_by_placeholder("Type a film's title")
    panel = page.locator(".jp-OutputArea-output", has=title)
    table = panel.locator("table", has_text="because you liked")
    for film in "Psycho (1960)", "Cinderella (1950)":
        title.fill(film)
        title.press("Tab")
        panel.get_by_role("button", name="Rate", exact=True).click()
        expect(table.locator("td:last-child", has_text=film).first).to_be_visible()
    expect(table.locator("tbody tr")).to_have_count(10)
    for theme in "light", "dark":
        use_theme(page, theme)
        panel.screenshot(path=REPORTS / "lab" / f"{lesson.stem}-rating-{theme}.png")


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
