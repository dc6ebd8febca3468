"""Your own files, in and out. `docs/your-data.md` lists the forms and the options."""

from helpers.files.baskets import read_baskets
from helpers.files.ratings import read_ratings
from helpers.files.tables import read_table, save_table
