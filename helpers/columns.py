"""Which columns of a table measure something."""

import re
from typing import Any

import numpy as np
import pandas as pd

THING = "user|customer|client|member|student|employee|patient|driver|order|invoice|item|product"
ID_NAME = rf"^id\b|((?<![a-z])id|({THING}) ?(id|no|number|code)|(zip|post|postal) ?code|[编序]号)$"
SERIAL_NAME = rf"\b(no|nr|number|code|key|phone|zip)$|^({THING}|uid|index|unnamed \d+)$|[号码]$"
MEASURE_NAME = r"\b(year|month|week|day|hour|time|age|price|cost|amount|size|score|x|y)s?\b|年|价"


def measurements(table: Any, columns: Any = None) -> pd.DataFrame:
    """The columns that measure something, or those named, as floats. Prints what it leaves out."""
    frame, left_out, used = pd.DataFrame(table).infer_objects(), {}, []
    if columns is not None:
        columns = [columns] if isinstance(columns, str) else list(columns)
        if missing := [name for name in columns if name not in frame]:
            raise ValueError(f"There is no column {missing}. Choose from {list(frame)}.")
        frame = frame[columns]
    guess = columns is None and isinstance(table, pd.DataFrame) and frame.shape[1] > 1
    for position, (name, values) in enumerate(frame.items()):
        if not pd.api.types.is_numeric_dtype(values):
            left_out[name] = "not numbers"
        elif guess and values.isna().mean() > 0.5:
            left_out[name] = "mostly blank"
        elif guess and _is_id(values.dropna().astype(float), first=position == 0):
            left_out[name] = "an id"
        else:
            used.append(position)
    reasons = ", ".join(f"{name} ({why})" for name, why in left_out.items())
    if not used:
        raise ValueError(f"Nothing to measure: {reasons or 'no columns'}. Name numeric `columns`.")
    if left_out:
        print(f"Using {', '.join(map(str, frame.columns[used]))}. Left out: {reasons}.")
    return frame.iloc[:, used].astype(float).replace([np.inf, -np.inf], np.nan)


def _is_id(values: pd.Series, first: bool) -> bool:
    """Whole numbers that are named like an id, or that just count the rows."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", str(values.name)).lower().strip()
    if (values != values.round()).any():
        return False
    counts_rows = len(values) >= 20 and values.max() - values.min() == len(values) - 1
    counts_rows &= (first or values.min() in (0, 1)) and not re.search(MEASURE_NAME, words)
    serial = (counts_rows or re.search(SERIAL_NAME, words)) and values.nunique() > 0.9 * len(values)
    return bool(serial or re.search(ID_NAME, words))
