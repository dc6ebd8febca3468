"""Films by name."""

import difflib
import re
import unicodedata

import pandas as pd

from helpers.datasets.loaders import load_movies


def load_titles() -> pd.Series:
    """Each film's name as a reader would say it, "The Godfather (1972)", indexed by `item`."""
    films = load_movies().set_index("item")
    article_last = r"^([^(]*), (The|An?|L[ae]s?|Il|Das|Der|Die)( \(.*)?$"
    titles = films["title"].str.replace(article_last, r"\2 \1\3", regex=True)
    return (titles + (" (" + films["year"].astype("string") + ")").fillna("")).rename("title")


def _plain(title: str) -> str:
    """A title less its case, accents, punctuation and "the"."""
    words = re.sub(r"\b(the|an?|and)\b", "", unicodedata.normalize("NFKD", title).casefold())
    return re.sub(r"[\W_]", "", words)


def find_film(name: str, titles: pd.Series) -> int:
    """The `item` of the one film with this name (or "#item"), or a ValueError with suggestions."""
    text, _, number = str(name).partition("#")
    if number.strip().isdigit() and int(number) in titles.index:
        return int(number)
    wanted, full = _plain(text), titles.map(_plain)
    short = titles.str.replace(r" \(.*", "", regex=True).map(_plain)
    found = titles.index[(full == wanted) | (short == wanted)].tolist()
    if len(found) == 1:
        return found[0]
    problem = "Several films are" if found else "No film is"
    if not found and wanted:
        holding = titles.index[full.str.contains(wanted, regex=False)].tolist()
        spellings = pd.concat([short, full])
        close = difflib.get_close_matches(wanted, spellings.unique().tolist(), n=4, cutoff=0.7)
        alike = [item for text in close for item in spellings.index[spellings == text]]
        found = list(dict.fromkeys(holding + alike))[:5]
    names = titles.mask(titles.duplicated(keep=False), titles + " #" + titles.index.astype(str))
    options = " or ".join(f'"{names[item]}"' for item in found)
    advice = f"Did you mean {options}?" if found else "MovieLens 100K stops in April 1998."
    raise ValueError(f'{problem} called "{name}". {advice}')
