"""Write the series as a site that needs no network: `build_site.py --into FOLDER NOTEBOOK...`.

The notebooks named are run first, and the rest keep their stored outputs. The site has the
project's own layout and takes in whatever its pages link to, so relative links keep working.
"""

import argparse
import os
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader
from jupyter_server_mathjax.app import STATIC_ASSETS_PATH as MATHJAX
from nbconvert import HTMLExporter
from nbconvert.filters import markdown2html_mistune
from pygments.formatters import HtmlFormatter

from execute import execute

ROOT = Path(__file__).resolve().parents[1]
TEMPLATES = ROOT / ".tools" / "templates"
PAGES = (".ipynb", ".md")


def parse(html: str) -> BeautifulSoup:
    return BeautifulSoup(html, "html.parser")


def render(source: Path, run: bool) -> BeautifulSoup:
    """The body of the page for a notebook or a Markdown file."""
    if source.suffix == ".md":
        page = parse(markdown2html_mistune(source.read_text("utf-8")))
        for heading in page.select("h1[id], h2[id], h3[id]"):  # the anchors that GitHub makes
            words = heading.get_text().removesuffix("¶").lower().replace(" ", "-")
            heading["id"] = "".join(c for c in words if c.isalnum() or c in "-_")
    else:
        notebook = execute(source) if run else nbformat.read(source, as_version=4)
        exporter = HTMLExporter(
            template_name="basic", exclude_input_prompt=True, exclude_output_prompt=True
        )
        page = parse(exporter.from_notebook_node(notebook)[0])
    for pilcrow in page.select("a.anchor-link"):
        pilcrow.decompose()
    return page


def relink(page: BeautifulSoup, source: Path) -> list[Path]:
    """Point the page's links at the site's own pages. Returns the files that it refers to."""
    targets = []
    for tag in page.select("a[href], img[src]"):
        attribute = "href" if tag.name == "a" else "src"
        url = urlsplit(tag[attribute])
        if url.scheme or url.netloc or not url.path:
            continue
        target = (source.parent / unquote(url.path)).resolve()
        if not (target.exists() and target.is_relative_to(ROOT)):
            print(f"{source.name} links to {url.path}, which is not in the project.")
            tag.unwrap()
        elif target.is_dir():  # a static site has no folder listings
            tag.unwrap()
        else:
            targets.append(target)
            if target.suffix in PAGES:
                path = url.path.removesuffix(target.suffix)
                tag[attribute] = url._replace(path=f"{path}.html").geturl()
    return targets


def copy_assets(site: Path) -> None:
    shutil.copytree(MATHJAX, site / "assets" / "mathjax")
    light, dark = (
        HtmlFormatter(style=style).get_style_defs(".highlight")
        for style in ("default", "github-dark")
    )
    (site / "assets" / "site.css").write_text(
        f"@media not (prefers-color-scheme: dark) {{\n{light}\n}}\n"
        f"@media (prefers-color-scheme: dark) {{\n{dark}\n}}\n"
        + (TEMPLATES / "site.css").read_text("utf-8"),
        "utf-8",
    )


def build(site: Path, to_run: list[Path]) -> None:
    notebooks = sorted(ROOT.glob("notebooks/*.ipynb"))
    guides = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
    pages: dict[Path, BeautifulSoup] = {}
    files: set[Path] = set()
    waiting = [*notebooks, *guides]
    for source in waiting:  # grows as links are found
        if source.suffix not in PAGES:
            files.add(source)
        elif source not in pages:
            pages[source] = render(source, source in to_run)
            waiting += relink(pages[source], source)

    def entry(source: Path) -> dict[str, str]:
        title = pages[source].h1
        question = pages[source].select_one("h1 + p > strong")
        return {
            "url": source.relative_to(ROOT).with_suffix(".html").as_posix(),
            "title": title.get_text() if title else source.stem,
            "question": question.get_text() if question else "",
        }

    def write(template: str, url: str, **values: object) -> None:
        path = site / url
        path.parent.mkdir(parents=True, exist_ok=True)
        top = Path(os.path.relpath(site, path.parent)).as_posix()
        path.write_text(templates.get_template(template).render(top=top, **values), "utf-8")

    templates = Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True)
    if (site / "assets" / "site.css").exists():  # an earlier build, which may hold stale pages
        shutil.rmtree(site)
    copy_assets(site)
    lessons = [entry(source) for source in notebooks]
    write("index.html", "index.html", lessons=lessons, guides=[entry(g) for g in guides])
    for source, body in pages.items():
        values = {"body": body, **entry(source)}
        if source in notebooks:
            at = notebooks.index(source)
            values |= {"before": lessons[:at][-1:], "after": lessons[at + 1 :][:1]}
            values |= {"is_lesson": True, "stored": source not in to_run}
        write("page.html", **values)
    for source in files:
        copy = site / source.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, copy)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--into", type=Path, required=True)
    parser.add_argument("notebooks", type=Path, nargs="*")
    arguments = parser.parse_args()
    build(arguments.into, [path.resolve(strict=True) for path in arguments.notebooks])
    print(f"Open {arguments.into / 'index.html'} in a browser.")
