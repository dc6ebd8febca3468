"""Your own files, in and out. `docs/your-data.md` lists the forms and the options."""

from helpers.files.baskets import read_baskets as read_baskets
from helpers.files.ratings import read_ratings as read_ratings
from helpers.files.tables import read_table as read_table
from helpers.files.tables import save_table as save_table
