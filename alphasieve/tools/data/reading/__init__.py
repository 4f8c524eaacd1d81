"""Users' files and DataFrames, as they really come, turned into tables of four kinds."""

from alphasieve.tools.data.reading.qlib import qlib_folder
from alphasieve.tools.data.reading.reader import read_frame, read_path, read_paths
from alphasieve.tools.data.reading.table import DataTable, ReadOptions

__all__ = ["DataTable", "ReadOptions", "qlib_folder", "read_frame", "read_path", "read_paths"]
