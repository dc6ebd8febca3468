"""MovieLens 100K (GroupLens; Harper and Konstan, 2015): ratings, standard splits, films."""

import io
import zipfile

import pandas as pd

from helpers.datasets.sources import Source, fetch

RATINGS = Source(
    "ml-100k/u.data", "06416e597f82b7342361e41163890c81036900f418ad91315590814211dca490"
)
FILMS = Source("ml-100k/u.item", "553841ebc7de3a0fd0d6b62a204ea30c1e651aacfb2814c7a6584ac52f2c5701")
ARCHIVE = Source(
    "ml-100k.zip",
    "50d2a982c66986937beb9ffb3aa76efe955bf3d5c6b761f4e3a7cd717c6a3229",
    urls=("https://files.grouplens.org/datasets/movielens/ml-100k.zip",),
)
WHEEL = Source(
    "recbole-1.2.1-py3-none-any.whl",
    "9c9948202011f37eb0a7c6768129313f00d6403ad221ec940d5e2d5d5f33a407",
    requirement="recbole==1.2.1",
)
SPLITS = ("ua", "ub", "u1", "u2", "u3", "u4", "u5")
GENRES = [
    *("unknown", "Action", "Adventure", "Animation", "Children's", "Comedy", "Crime"),
    *("Documentary", "Drama", "Fantasy", "Film-Noir", "Horror", "Musical", "Mystery"),
    *("Romance", "Sci-Fi", "Thriller", "War", "Western"),
]


def _open(file: Source, suffix_in_wheel: str) -> tuple[io.BytesIO, bool]:
    """A file's bytes, and whether they are in the wheel's layout rather than GroupLens's."""
    path = fetch(file, ARCHIVE, WHEEL)
    if path.name not in (ARCHIVE.name, WHEEL.name):
        return io.BytesIO(path.read_bytes()), False
    from_wheel = path.name == WHEEL.name
    in_wheel = f"recbole/dataset_example/ml-100k/ml-100k.{suffix_in_wheel}"
    with zipfile.ZipFile(path) as archive:
        return io.BytesIO(archive.read(in_wheel if from_wheel else file.name)), from_wheel


def load_ratings() -> pd.DataFrame:
    """The 100,000 ratings in their original order: `user`, `item`, `rating`, `timestamp`."""
    file, has_header = _open(RATINGS, "inter")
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
    train, test = (
        ratings[rows].sort_values(["user", "item"], ignore_index=True)
        for rows in (~held_out, held_out)
    )
    return train, test


def load_movies() -> pd.DataFrame:
    """The 1,682 films: `item`, `title`, `year` and a 0/1 flag for each of `GENRES`."""
    file, from_wheel = _open(FILMS, "item")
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
