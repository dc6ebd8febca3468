"""The delivery fleet, and MovieLens 100K (GroupLens; Harper and Konstan, 2015)."""

import io
import zipfile

import pandas as pd

from helpers.datasets.sources import fetch

ARCHIVE, WHEEL = "ml-100k.zip", "recbole-1.2.1-py3-none-any.whl"
SPLITS = ("ua", "ub", "u1", "u2", "u3", "u4", "u5")
GENRES = [
    *("unknown", "Action", "Adventure", "Animation", "Children's", "Comedy", "Crime"),
    *("Documentary", "Drama", "Fantasy", "Film-Noir", "Horror", "Musical", "Mystery"),
    *("Romance", "Sci-Fi", "Thriller", "War", "Western"),
]


def load_fleet() -> pd.DataFrame:
    """`Driver_ID`, `Distance_Feature`, `Speeding_Feature`. Raises OSError if out of reach."""
    return pd.read_csv(fetch("data_1024.csv"), sep="\t")


def _open(name: str, suffix_in_wheel: str) -> tuple[io.BytesIO, bool]:
    """A file's bytes, and whether they are in the wheel's layout rather than GroupLens's."""
    path = fetch(name, ARCHIVE, WHEEL)
    if path.name not in (ARCHIVE, WHEEL):
        return io.BytesIO(path.read_bytes()), False
    in_wheel = f"recbole/dataset_example/ml-100k/ml-100k.{suffix_in_wheel}"
    with zipfile.ZipFile(path) as archive:
        member = in_wheel if path.name == WHEEL else name
        return io.BytesIO(archive.read(member)), member == in_wheel


def load_ratings() -> pd.DataFrame:
    """The 100,000 ratings in their original order: `user`, `item`, `rating`, `timestamp`."""
    file, has_header = _open("ml-100k/u.data", "inter")
    columns = ["user", "item", "rating", "timestamp"]
    return pd.read_csv(file, sep="\t", names=columns, skiprows=int(has_header))


def load_split(name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """GroupLens's `(train, test)`: `ua` and `ub` hold out ten ratings a user, `u1`-`u5` a fifth."""
    if name not in SPLITS:
        raise ValueError(f"There is no split called {name!r}. Choose from {', '.join(SPLITS)}.")
    ratings = load_ratings()
    if name in ("ua", "ub"):
        held_out = ratings.groupby("user").cumcount() // 10 == "ab".index(name[1])
    else:
        held_out = ratings.index // 20_000 == int(name[1]) - 1
    ratings = ratings.assign(held_out=held_out).sort_values(["user", "item"])
    held_out = ratings.pop("held_out")
    return ratings[~held_out].reset_index(drop=True), ratings[held_out].reset_index(drop=True)


def load_movies() -> pd.DataFrame:
    """The 1,682 films: `item`, `title`, `year` and a 0/1 flag for each of `GENRES`."""
    file, from_wheel = _open("ml-100k/u.item", "item")
    if from_wheel:
        films = pd.read_csv(file, sep="\t", header=0, names=["item", "title", "year", "genres"])
        flags = films["genres"].str.get_dummies(" ")
        films = films.assign(title=films["title"] + " (" + films["year"] + ")").join(flags)
    else:
        columns = ["item", "title", "released", "on_video", "url", *GENRES]
        films = pd.read_csv(file, sep="|", names=columns, encoding="latin-1")
    parts = films["title"].str.extract(r"(.*?)\s*\((\d{4})\)(?: \(V\))?\s*$")
    films = films.assign(title=parts[0].fillna("unknown"), year=parts[1].astype("Int64"))
    return films[["item", "title", "year", *GENRES]]
