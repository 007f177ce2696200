"""Tree Explorer: exact ID3, C4.5 and CART decision trees."""

from explorer.api.fitting import fit, load
from explorer.api.model import Model
from explorer.base.errors import InputError
from explorer.evaluate.comparison import compare
from explorer.evaluate.paired import verdict
from explorer.table import Table, read_table

__all__ = ["InputError", "Model", "Table", "compare", "fit", "load", "read_table", "verdict"]
