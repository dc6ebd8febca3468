"""The book from `make run`, moved elsewhere and read in a browser with no network."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
import yaml
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from playwright.sync_api import expect

import article_map
from helpers import exercises
from series import ALL, CHOSEN, REPORTS, ROOT, each, read, run, uses

START, KMEANS, DESCENT = ALL[:3]  # DESCENT is run for the book, and so has its slider
GUIDES = ["README", "CHANGELOG", "data/README", *(f"docs/{p.stem}" for p in ROOT.glob("docs/*.md"))]
PHONE = {"width": 360, "height": 740}
LAPTOP = {"width": 1280, "height": 800}
PRICES = r"From $5 to $6, or $7-$8"
TEX_IN_AN_OUTPUT = r"$a$ and $$b$$ and \(c\)"
LEAST_CONTRAST = 4.5  # WCAG's level AA
CONTRAST = """element => {
    const channels = colour => colour.match(/[\\d.]+/g).map(Number);
    const linear = c => c <= 10 ? c / 3294 : ((c / 255 + 0.055) / 1.055) ** 2.4;
    const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b);
    const ground = e => {
        const colour = channels(getComputedStyle(e).backgroundColor);
        return colour[3] < 0.5 ? ground(e.parentElement) : colour;
    };
    const both = [light(channels(getComputedStyle(element).color)), light(ground(element))];
    return (Math.max(...both) + 0.05) / (Math.min(...both) + 0.05);
}"""


@pytest.fixture(scope="module")
def site(make, clone, tmp_path_factory):
    run(*make, "run", f"NOTEBOOKS=notebooks/{DESCENT.name}")
    assert run("git", "status", "--porcelain", cwd=clone) == ""
    return shutil.move(clone / "build" / "site", tmp_path_factory.mktemp("host") / "published")


@pytest.fixture
def project(repository, tmp_path):
    """A copy of the project to spoil."""
    run("git", "clone", repository, tmp_path / "project")
    return tmp_path / "project"


@pytest.fixture(scope="module")
def edited_site(site, repository, tmp_path_factory):
    """The book of a project with an address and some awkward content, over an earlier build."""
    project = tmp_path_factory.mktemp("edited")
    run("git", "clone", repository, project)
    run(sys.executable, ".tools/links.py", "--repo=owner/name", "--branch=trunk", cwd=project)
    append(project / "docs/lessons.md", "[The checks](../helpers/_checks.py)")
    table = f"<table class='dataframe'><tr>{f'<td>{TEX_IN_AN_OUTPUT}</td>' * 30}</tr></table>"
    outputs = [
        new_output("stream", text=TEX_IN_AN_OUTPUT),
        new_output("display_data", {"text/html": table}),
    ]
    notebook = read(project / "notebooks" / START.name)
    notebook.cells += [
        new_markdown_cell(f"## Awkward\n\n{PRICES}\n\n$${' + '.join(['x'] * 80)}$$"),
        new_code_cell("pass", outputs=outputs),
    ]
    nbformat.write(notebook, project / "notebooks" / START.name)
    folder = shutil.copytree(site, project / "earlier")
    (folder / "stale.html").touch()
    readers_copy = shutil.copy(KMEANS, project / "notebooks/01_kmeans-Copy1.ipynb")
    done = build(project, folder, readers_copy)
    assert done.returncode == 0, done.stderr
    assert "Left out: 01_kmeans-Copy1.ipynb" in done.stdout
    return folder


def build(project, folder, *notebooks):
    command = [sys.executable, ".tools/build_site.py", "--into", folder, *notebooks]
    return subprocess.run(command, cwd=project, capture_output=True, text=True)


def append(path, text):
    path.write_text(f"{path.read_text('utf-8')}\n{text}\n", "utf-8")


def parse(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def visit(page, site, name):
    """Open a lesson, or a page by its name, and wait for its formulas."""
    name = f"notebooks/{name.stem}" if isinstance(name, Path) else name
    page.goto((site / f"{name}.html").as_uri())
    wait_for_formulas(page)


def wait_for_formulas(page):
    page.wait_for_load_state()
    drawn = "new Promise(done => MathJax.Hub.Register.StartupHook('End', () => done()))"
    page.evaluate(f"window.MathJax && {drawn}")


def tagged(lesson, *tags):
    return [cell for cell in read(lesson).cells if {*tags} & {*cell.metadata.get("tags", [])}]


def outputs_of(lesson, kind):
    outputs = [output for cell in read(lesson).cells for output in cell.get("outputs", [])]
    return [output for output in outputs if kind in output.get("data", {})]


def overflow(locator):
    return locator.evaluate("element => element.scrollWidth - element.clientWidth")


# The build


def test_every_link_leads_somewhere_in_the_site(site):
    pages = {path: parse(path) for path in site.rglob("*.html")}
    anchors = {path: {tag["id"] for tag in page.select("[id]")} for path, page in pages.items()}
    assert {site / f"{name}.html" for name in GUIDES} <= pages.keys()
    dead = []
    for path, page in pages.items():
        for tag in page.select("[href], [src]"):
            url = urlsplit(tag.get("href") or tag["src"])
            if url.scheme:
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            found = target.is_file() and target.is_relative_to(site)
            if not found or (url.fragment and unquote(url.fragment) not in anchors[target]):
                dead.append((path.name, url.geturl()))
    assert dead == []


@pytest.mark.parametrize(
    "links",
    [
        "[a](lost-page.md) [b](errata.md#lost-heading) [c](#lost-here) ![d](lost-picture.png) "
        f"[e](../notebooks/{KMEANS.name}#lost-in-lesson) [f](../helpers/lost-source.py)",
        '<a href="lost-page.html">a</a> <a href="errata.html#lost-heading">b</a>',
    ],
    ids=["markdown", "html"],
)
def test_a_dead_link_fails_the_build_and_the_earlier_one_stays(links, site, project):
    append(project / "docs/glossary.md", links)
    earlier = shutil.copytree(site, project / "earlier")
    done = build(project, earlier)
    assert done.returncode == 1
    for name in re.findall(r"lost-[\w-]+", links):
        assert re.search(rf"docs/glossary.*{name}", done.stderr), done.stderr
    glossary = "docs/glossary.html"
    assert (earlier / glossary).read_bytes() == (site / glossary).read_bytes()


@pytest.mark.parametrize("folder", ["docs", ".", "README.md"])
def test_what_is_not_an_earlier_build_is_left_alone(folder, project):
    done = build(project, folder)
    assert done.returncode == 1
    assert "is not an earlier build" in done.stderr
    assert run("git", "status", "--porcelain", cwd=project) == ""


def test_a_misspelt_lesson_is_refused(project):
    done = build(project, "site", "notebooks/01_kmaens.ipynb")
    assert done.returncode == 1
    assert "01_kmaens.ipynb" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_build_holds_no_stale_page_and_no_notebook_of_the_readers(edited_site):
    assert list(edited_site.rglob("*Copy1*")) == []
    assert not (edited_site / "stale.html").exists()


def test_the_site_names_no_path_of_this_machine_and_no_registry(site, clone):
    paths = [ROOT, clone, sys.prefix, os.environ.get("HELPERS_DATA"), "site-packages"]
    paths += [Path.home() / "*", Path(tempfile.gettempdir()) / "*"]
    names = [str(path).removesuffix("*") for path in paths if path]
    names += ["pypi.", "pythonhosted", "npmjs", "anaconda.", "jsdelivr", "unpkg"]
    found = []
    for path in filter(Path.is_file, site.rglob("*")):
        text = re.sub(rb"[A-Za-z0-9+/]{200,}", b"", path.read_bytes())  # pictures spell anything
        found += [(path.name, name) for name in names if name.encode() in text]
    assert found == []


def test_the_workflow_publishes_every_lesson_run_on_real_data_with_its_address():
    jobs = yaml.safe_load((ROOT / ".github/workflows/pages.yml").read_text("utf-8"))["jobs"]
    steps = jobs["build"]["steps"]
    script = "\n".join(step["run"] for step in steps if step.get("run", "").startswith("make"))
    github = {"GITHUB_REPOSITORY": "owner/name", "GITHUB_REF_NAME": "trunk"}
    echoing = f'make() {{ echo "$*"; }}; git() {{ true; }}\n{script}'
    assert run("bash", "-c", echoing, cwd=ROOT, env=os.environ | github).splitlines() == [
        "real-data",
        "links REPO=owner/name BRANCH=trunk",
        "run NOTEBOOKS=" + " ".join(f"notebooks/{lesson.name}" for lesson in ALL),
    ]
    assert steps[-1]["with"]["path"] == "build/site"
    assert jobs["publish"]["permissions"] == {"pages": "write", "id-token": "write"}


# Finding the way


def test_the_index_lists_every_lesson_and_each_leads_to_the_next(site, page):
    visit(page, site, "index")
    expect(page.locator("#the-lessons dt a")).to_have_count(len(ALL))
    assert all(text.strip() for text in page.locator("#the-lessons dd").all_inner_texts())
    page.screenshot(path=REPORTS / "site" / "index.png")
    page.locator("#the-lessons a.reference").first.click()
    for lesson in ALL[1:]:
        page.locator("a.right-next").click()
        page.wait_for_url(f"**/{lesson.stem}.html")
    page.locator("a.left-prev").click()
    page.wait_for_url(f"**/{ALL[-2].stem}.html")


@pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_the_sidebar_leads_to_a_lesson_and_its_contents_to_a_heading(screen, site, page):
    page.set_viewport_size(screen)
    visit(page, site, "index")
    if screen == PHONE:
        page.locator(".primary-toggle:visible").click()
    page.locator(".bd-docs-nav").get_by_role("link", name="1. k-means").click()
    page.wait_for_url(f"**/{KMEANS.stem}.html")
    wait_for_formulas(page)
    if screen == PHONE:
        page.locator(".secondary-toggle:visible").click()
    page.locator(".page-toc").get_by_role("link", name="Where k-means fails").click()
    expect(page.locator("h2", has_text="Where k-means fails")).to_be_in_viewport()
    expect(page.locator("dialog[open]")).to_have_count(0)


@pytest.mark.parametrize(
    ("words", "wanted"),
    [("silhouette", KMEANS.stem), ("轮廓系数", "glossary"), ("read_baskets", "api/files")],
)
def test_search_finds_the_page(words, wanted, site, page):
    errors = []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    visit(page, site, "index")
    page.locator(".search-button__button:visible").first.click()
    page.keyboard.type(words)
    page.keyboard.press("Enter")
    expect(page.locator("#search-results")).to_contain_text("Search finished")
    assert errors == []
    page.locator(f"#search-results a[href*='{wanted}']").first.click()
    expect(page.locator("article")).to_contain_text(words)


@pytest.mark.parametrize("name", ["glossary", "errata", "articles"])
def test_the_anchors_that_github_makes_name_the_same_headings_in_the_book(name, site):
    source = (ROOT / f"docs/{name}.md").read_text("utf-8")
    links = set(re.findall(r"\(\.\./(notebooks/\w+)\.ipynb#([^)]+)\)", source))
    assert len(links) > 10
    lessons = {lesson: parse(site / f"{lesson}.html") for lesson in dict(links)}
    written = {tag["href"] for tag in parse(site / f"docs/{name}.html").select("article a")}
    for lesson, anchor in links:
        place = lessons[lesson].find(id=anchor)
        section = place if place.name == "section" else place.parent
        heading = section.find(re.compile(r"h\d")).get_text().removesuffix("#")
        assert article_map.anchor(heading) == anchor
        assert {f"../{lesson}.html#{id_}" for id_ in (anchor, section["id"])} & written


def test_each_row_of_the_map_links_to_its_very_cell(site):
    rows = parse(site / "docs/articles.html").select("article tbody tr")
    lessons = {f"../notebooks/{p.stem}.html": parse(site / f"notebooks/{p.stem}.html") for p in ALL}
    for row, entry in zip(rows, article_map.entries(), strict=True):
        lesson, anchor = row.a["href"].split("#")
        assert f"{entry.kind}: {entry.name}\n" in lessons[lesson].find(id=anchor).pre.get_text()


@pytest.mark.parametrize(
    ("name", "row", "place"),
    [
        ("articles", "scanD", ".cell:has-text('listing: scanD')"),
        ("glossary", "condition number", "h2:has-text('Narrow valleys')"),
    ],
)
def test_a_link_lands_on_its_place_once_the_formulas_are_drawn(name, row, place, site, page):
    page.set_viewport_size(PHONE)
    visit(page, site, f"docs/{name}")
    page.locator("tr", has_text=row).get_by_role("link").first.click()
    page.wait_for_url("**/notebooks/*")
    wait_for_formulas(page)
    assert 40 < page.locator(place).bounding_box()["y"] < 200  # just below the top bar


# Buttons


def test_the_download_is_the_real_notebook(site, page):
    for lesson in ALL:
        link = parse(site / f"notebooks/{lesson.stem}.html").select_one(".btn-download-notebook")
        assert (site / "notebooks" / link["href"]).read_bytes() == lesson.read_bytes()
    visit(page, site, DESCENT)
    with page.expect_download() as download:
        page.locator(".btn-download-notebook").click()
    assert download.value.suggested_filename == DESCENT.name
    assert download.value.path().read_bytes() == DESCENT.read_bytes()


def test_launch_buttons_are_there_only_with_an_address(site, edited_site, page):
    visit(page, edited_site, KMEANS)
    page.locator(".dropdown-launch-buttons button").click()
    links = page.locator(".dropdown-launch-buttons a:visible")
    path = f"notebooks/{KMEANS.name}"
    assert links.evaluate_all("all => all.map(link => link.href)") == [
        f"https://mybinder.org/v2/gh/owner/name/trunk?urlpath=lab/tree/{path}",
        f"https://colab.research.google.com/github/owner/name/blob/trunk/{path}",
    ]
    visit(page, site, KMEANS)
    has_address = 'repository = ""' not in (ROOT / ".tools/address.toml").read_text("utf-8")
    assert page.locator(".dropdown-launch-buttons").count() == has_address


def test_a_link_to_a_source_file_gives_the_file(edited_site):
    link = parse(edited_site / "docs/lessons.html").select_one("a[download]:-soup-contains(checks)")
    source = ROOT / "helpers/_checks.py"
    assert (edited_site / "docs" / link["href"]).read_bytes() == source.read_bytes()


def test_a_copy_button_copies_the_whole_cell(site, page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(page, site, KMEANS)
    cell = page.locator(".tag_exercise .cell_input").first
    cell.hover()
    cell.locator(".copybtn").click()
    _, code = tagged(KMEANS, "exercise")[0].source.split("\n", 1)
    assert page.evaluate("navigator.clipboard.readText()") == code


# Learning with no kernel


@each(CHOSEN)
def test_every_formula_is_drawn_and_every_figure_described(lesson, site, page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    visit(page, site, lesson)
    assert errors == []
    assert page.locator(".MathJax_Error, .merror, .noError").count() == 0
    assert page.locator(".MathJax .mtext[style*='color: red']").count() == 0  # an unknown macro
    prose = "\n".join(cell.source for cell in read(lesson).cells if cell.cell_type == "markdown")
    prose = re.sub(r"(?s)```.*?```|`[^`]*`|\\\$", "", prose)
    formulas = re.findall(r"\$\$[^$]+\$\$|\$[^$]+\$", prose)
    assert page.locator("article .MathJax").count() == len(formulas)

    figures = page.locator(".cell_output img:not(.helpers-slider img)")
    shown = figures.evaluate_all("all => all.map(image => image.naturalWidth && image.alt)")
    stored = outputs_of(lesson, "image/png")
    assert shown == [figure.metadata["image/png"]["alt"] for figure in stored]


@each(CHOSEN)
def test_set_up_and_drawing_code_is_folded_and_its_figures_are_not(lesson, site, page):
    visit(page, site, lesson)
    folded = page.locator(".cell > details")
    assert folded.count() == len(tagged(lesson, "setup", "hide-input"))
    assert folded.locator("pre:visible").count() == 0
    assert page.locator(".cell_output img:not(.helpers-slider img):not(:visible)").count() == 0
    folded.first.locator("summary").click()
    expect(folded.first.get_by_text("lesson.start()")).to_be_visible()


@each(CHOSEN)
def test_hints_and_answers_unfold_and_code_is_in_colour(lesson, site, page):
    visit(page, site, lesson)
    shown = page.locator(".tag_exercise").all()
    for cell, stored in zip(shown, tagged(lesson, "exercise"), strict=True):
        exercise = exercises.find(stored.source.split()[1])
        assert not re.search("%%exercise|run this cell|Traceback", cell.inner_text())
        assert cell.locator(".cell_input .k").count() > 0
        hint = exercise.hint.replace("`", "")
        assert hint not in cell.inner_text()
        cell.get_by_text("Hint", exact=True).click()
        assert hint in cell.inner_text()
        answer = cell.locator("details pre")
        expect(answer).to_be_hidden()
        cell.get_by_text("Worked answer", exact=True).press("Enter")
        expect(answer.locator(".k").first).to_be_visible()
        assert answer.inner_text().strip() == exercise.worked_answer.strip()
    sources = page.locator(".cell_output .highlight-python:has(.k)")
    texts = [output.data["text/markdown"] for output in outputs_of(lesson, "text/markdown")]
    assert sources.count() == "".join(texts).count("```python")
    folded = page.locator(".cell_output details .highlight-python")
    assert folded.count() == "".join(texts).count("<details>")
    for source in folded.all():
        expect(source).to_be_hidden()


def test_a_slider_changes_its_figure(site, page):
    visit(page, site, DESCENT)
    slider = page.locator(".helpers-slider").first
    frames = []
    for _ in range(slider.locator("img").count()):
        figure = slider.locator("img:visible")
        assert figure.get_attribute("alt").endswith(f": {slider.locator('b').inner_text()}")
        frames.append(figure.get_attribute("src"))
        slider.get_by_role("slider").press("ArrowRight")
    assert len(set(frames)) == len(frames) > 2
    assert page.url.endswith(f"{DESCENT.stem}.html")  # the same key can turn the page


def test_what_needs_a_kernel_says_so(site, page):
    visit(page, site, DESCENT)
    assert "was not run" not in page.locator("article").inner_text()
    visit(page, site, KMEANS)
    assert "was not run" in page.locator("article").inner_text()
    expect(page.locator(".needs-kernel")).to_contain_text("slider")
    visit(page, site, next(lesson for lesson in ALL if uses(lesson, "RatingForm(")))
    expect(page.locator(".needs-kernel", has_text="form")).to_be_visible()
    assert "Run this cell" not in "".join(page.locator(".cell_output").all_inner_texts())


@pytest.mark.parametrize("way", ["tap", "click", "keyboard"])
def test_a_figure_enlarges_on_a_phone(way, site, browser):
    with browser.new_context(viewport=PHONE, has_touch=True, offline=True) as context:
        page = context.new_page()
        visit(page, site, KMEANS)
        alt = outputs_of(KMEANS, "image/png")[0].metadata["image/png"]["alt"]
        figure = page.get_by_role("button", name=alt)
        assert figure.bounding_box()["width"] < PHONE["width"]
        if way == "keyboard":
            figure.press("Enter")
        else:
            getattr(figure, way)()
        large = page.get_by_role("dialog").get_by_alt_text(alt)
        page.wait_for_function("document.querySelector('dialog.enlarged img').complete")
        assert large.evaluate("image => image.width >= image.naturalWidth")
        assert large.bounding_box()["width"] > PHONE["width"]
        if way == "keyboard":
            page.keyboard.press("ArrowRight")
            page.wait_for_function("document.querySelector('dialog.enlarged div').scrollLeft > 0")
            page.keyboard.press("Escape")
            expect(figure).to_be_focused()
        else:
            getattr(page.get_by_role("button", name="Close"), way)()
        expect(large).to_have_count(0)


@pytest.mark.parametrize(
    "name", [*(f"notebooks/{path.stem}" for path in CHOSEN), *sorted(GUIDES), "api/recommend"]
)
def test_a_page_fits_a_phone_and_is_legible_in_light_and_dark(name, site, page):
    text = page.locator("article :is(p, td, th, summary, .cell_output pre):visible")
    for theme, screen in ("light", LAPTOP), ("dark", PHONE):
        page.emulate_media(color_scheme=theme)
        page.set_viewport_size(screen)
        visit(page, site, name)
        assert page.locator("html").get_attribute("data-theme") == theme
        assert overflow(page.locator("html")) == 0
        assert min(text.evaluate_all(f"all => all.map({CONTRAST})")) >= LEAST_CONTRAST
        filters = "all => all.map(image => getComputedStyle(image).filter)"
        assert set(page.locator("article img").evaluate_all(filters)) <= {"none"}
        page.screenshot(path=REPORTS / "site" / f"{name}-{theme}.png")


def test_the_reader_can_choose_the_theme_and_it_lasts(site, page):
    visit(page, site, "index")
    page.locator(".theme-switch-button").click()
    page.locator("[data-mode=dark]:is(button, a):visible").click()
    page.locator("a.right-next").click()
    page.wait_for_url(f"**/{START.stem}.html")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_dollar_signs_stay_text_and_wide_things_scroll(edited_site, page):
    page.set_viewport_size(PHONE)
    visit(page, edited_site, START)
    section = page.locator("#awkward")
    assert section.locator(".MathJax").count() == 1
    assert PRICES in section.inner_text()
    assert section.locator(".stream").inner_text().strip() == TEX_IN_AN_OUTPUT
    assert section.locator("td").first.inner_text() == TEX_IN_AN_OUTPUT
    assert overflow(page.locator("html")) == 0
    for wide in section.locator("div.math"), section.locator(".text_html"):
        assert wide.evaluate("box => { box.scrollLeft = 200; return box.scrollLeft }") == 200


# The API reference


def test_every_name_in_the_reference_has_its_docstring_in_the_api(site):
    described = set()
    for path in site.glob("api/*.html"):
        entries = [dl for dl in parse(path).select("dl.py") if dl.dd.get_text(strip=True)]
        described |= {entry.dt["id"].rpartition(".")[2] for entry in entries}
    reference = (ROOT / "docs/reference.md").read_text("utf-8")
    called = set(re.findall(r"`(?:\w+\.)?([A-Za-z]\w+)\(", reference))
    assert len(called) > 50
    assert called - described - {"draw"} == set()  # `draw` is the reader's own function


def test_a_docstring_keeps_its_signs_its_code_and_its_arguments(site, page):
    visit(page, site, "api/recommend")
    ease = page.locator("dl.class", has=page.locator("[id='helpers.recommend.Ease']"))
    assert "B minimises |X - XB|² + penalty |B|²" in ease.inner_text()
    expect(ease.locator("code", has_text="weights_")).to_be_visible()
    arguments = ease.locator(".field-list strong").all_inner_texts()
    assert arguments == ["penalty", "half_life", "sequence", "amounts"]
    ease.get_by_role("link", name="[source]").first.click()
    expect(page.locator(":target")).to_contain_text("class Ease(")
    for path in site.glob("api/*.html"):
        text = parse(path).article.get_text()
        assert not re.search(r"`|:param|-----|_request\b| at 0x", text), path.name
