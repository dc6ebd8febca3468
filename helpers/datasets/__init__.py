"""The lessons' data sets, checked against checksums. `data/README.md` gives their origins."""

from helpers.datasets.fleet import load_fleet, simulate_fleet
from helpers.datasets.movielens import GENRES, load_movies, load_ratings, load_split, load_titles
from helpers.datasets.sources import data_file

__all__ = [
    "GENRES",
    "data_file",
    "load_fleet",
    "load_movies",
    "load_ratings",
    "load_split",
    "load_titles",
    "simulate_fleet",
]
