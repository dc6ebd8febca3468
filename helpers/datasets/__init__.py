"""The lessons' data sets, checked against checksums. `data/README.md` gives their origins."""

from helpers.datasets.fleet import load_fleet, simulate_fleet
from helpers.datasets.movielens import GENRES, load_movies, load_ratings, load_split
from helpers.datasets.sources import data_file
from helpers.datasets.titles import find_film, load_titles

__all__ = [
    "GENRES",
    "data_file",
    "find_film",
    "load_fleet",
    "load_movies",
    "load_ratings",
    "load_split",
    "load_titles",
    "simulate_fleet",
]
