"""A script that runs pyreadstat, which crashes its whole process on some damaged files.

The arguments are the name of pyreadstat's function and the most cells to read. The file comes on standard
input, and the frame and its metadata leave as a pickle. The frame is empty if the file states more cells.
"""

import io
import pickle
import sys

import pyreadstat


def main(function_name: str, max_cells: int) -> None:
    read = getattr(pyreadstat, function_name)
    data = sys.stdin.buffer.read()
    frame, meta = read(io.BytesIO(data), metadataonly=True)
    max_rows = max_cells // max(1, meta.number_columns)
    if (meta.number_rows or 0) <= max_rows:
        options = {"user_missing": True} if function_name == "read_sav" else {}
        # Not every file states its number of rows.
        frame, meta = read(io.BytesIO(data), row_limit=0 if meta.number_rows else max_rows + 1, **options)
    pickle.dump((frame, meta), sys.stdout.buffer)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
