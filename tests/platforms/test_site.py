"""The site from `make run`, moved elsewhere and read with no network."""

import shutil
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

from series import ALL, CHOSEN, REPORTS, each, read, run


@pytest.fixture(scope="module")
def site(make, clone, tmp_path_factory):
    run(*make, "run", f"NOTEBOOKS=notebooks/{ALL[0].name}")
    assert run("git", "status", "--porcelain", cwd=clone) == ""
    return shutil.move(clone / "build" / "site", tmp_path_factory.mktemp("host") / "published")


def parse(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def test_every_link_leads_somewhere_in_the_site(site):
    pages = {path: parse(path) for path in site.rglob("*.html") if "assets" not in path.parts}
    dead = []
    for path, page in pages.items():
        for tag in page.select("[href], [src]"):
            url = urlsplit(tag.get("href") or tag["src"])
            if url.scheme:
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            found = target.is_file() and target.is_relative_to(site)
            if not found or (url.fragment and not pages[target].find(id=unquote(url.fragment))):
                dead.append((path.name, url.geturl()))
    assert dead == []


def test_the_index_lists_every_lesson_and_each_leads_to_the_next(site, page):
    page.goto((site / "index.html").as_uri())
    assert page.locator(".lessons a").count() == len(ALL)
    page.screenshot(path=REPORTS / "site" / "index.png")
    page.locator(".lessons a").first.click()
    for lesson in ALL[1:]:
        page.locator("a[rel=next]").first.click()
        page.wait_for_url(f"**/{lesson.stem}.html")


@each(CHOSEN)
def test_maths_and_figures_are_drawn(lesson, site, page):
    page.goto((site / "notebooks" / f"{lesson.stem}.html").as_uri())
    page.evaluate("new Promise(done => MathJax.Hub.Register.StartupHook('End', () => done()))")
    assert page.locator(".MathJax_Error, .merror, .noError").count() == 0
    assert page.locator(".MathJax .mtext[style*='color: red']").count() == 0  # an unknown macro
    if any("$$" in cell.source for cell in read(lesson).cells if cell.cell_type == "markdown"):
        assert page.locator(".MathJax_Display").count() > 0
    assert not any("$$" in text for text in page.locator(".text_cell").all_inner_texts())

    outputs = [output for cell in read(lesson).cells for output in cell.get("outputs", [])]
    figures = [output for output in outputs if "image/png" in output.get("data", {})]
    shown = page.locator(".output_png img").evaluate_all("all => all.map(image => image.alt)")
    assert shown == [figure.metadata["image/png"]["alt"] for figure in figures]
    for theme in "light", "dark":
        page.emulate_media(color_scheme=theme)
        page.screenshot(path=REPORTS / "site" / f"{lesson.stem}-{theme}.png", full_page=True)
