"""The delivery fleet: 4,000 drivers, how far they drive and how often they speed."""

import numpy as np
import pandas as pd

from helpers.datasets.sources import Source, fetch

FLEET = Source(
    "data_1024.csv",
    "5dd2572486a467ca0035393e35a9ba877fe3a5b6289de63a070e3da61158dbd7",
    urls=(
        "https://raw.githubusercontent.com/datascienceinc/learn-data-science/master/"
        "Introduction-to-K-means-Clustering/Data/data_1024.csv",
        "https://raw.githubusercontent.com/VSZM/ELTE_Adatbanyaszat_es_Gepi_tanulas/"
        "13c875e00e4033a134ae764cfe620e2bbad79140/practice/data_1024.csv",
    ),
)

# The real file's four groups: drivers, mean (distance, speeding), and their sd.
GROUPS = [
    (2773, (49.99, 5.20), (10.18, 2.33)),
    (696, (180.34, 10.52), (19.03, 5.69)),
    (427, (50.40, 32.37), (9.76, 8.69)),
    (104, (177.84, 70.29), (20.18, 16.59)),
]


def load_fleet() -> pd.DataFrame:
    """`Driver_ID`, `Distance_Feature`, `Speeding_Feature`. Raises OSError if out of reach."""
    return pd.read_csv(fetch(FLEET), sep="\t")


def simulate_fleet(random_state: int | None = 0) -> pd.DataFrame:
    """Made-up drivers with the real file's columns and four groups: a stand-in, not data."""
    rng = np.random.default_rng(random_state)
    distance, speeding = np.vstack([rng.normal(mean, sd, (n, 2)) for n, mean, sd in GROUPS]).T
    return pd.DataFrame(
        {
            "Driver_ID": np.arange(1, len(distance) + 1),
            "Distance_Feature": distance.round(2),
            "Speeding_Feature": speeding.clip(0, 100).round(),
        }
    )
