"""The alternatives that sheetw2v is timed against."""

import numpy as np
import openpyxl
import xlsxwriter


def dense_loop(windows: list, W1: np.ndarray, W2: np.ndarray, rate: float = 0.01) -> np.ndarray:
    """Skip-gram as tutorials write it: one-hot vectors and full outer products."""
    W1, W2 = W1.copy(), W2.copy()
    for target, context in windows:
        x = np.zeros(len(W1))
        x[target] = 1
        truth = np.zeros((len(context), len(W1)))
        truth[np.arange(len(context)), context] = 1
        h = x @ W1
        u = h @ W2
        y = np.exp(u - u.max())
        y /= y.sum()
        error = (y - truth).sum(axis=0)
        gradient = np.outer(x, W2 @ error)
        W2 -= rate * np.outer(h, error)
        W1 -= rate * gradient
    return W1


class ReadyMade:
    """A workbook's formulas, values and formats, read in advance so that XlsxWriter has only to write them."""

    def __init__(self, path) -> None:
        formulas, values = openpyxl.load_workbook(path), openpyxl.load_workbook(path, data_only=True)
        self.formats: dict[int, dict] = {}
        self.sheets = {}
        for sheet in formulas:
            stored = values[sheet.title]._cells
            self.sheets[sheet.title] = [
                (
                    row - 1,
                    column - 1,
                    cell.value if cell.data_type == "f" else None,
                    stored[row, column].value,
                    self._format(cell),
                )
                for (row, column), cell in sorted(sheet._cells.items())
                if cell.has_style
            ]
        self.cell_count = sum(value is not None for cells in self.sheets.values() for *_, value, _ in cells)

    def _format(self, cell) -> int:
        if cell.style_id not in self.formats:
            sides = {
                side: 2
                for side in ("left", "right", "top", "bottom")
                if getattr(getattr(cell.border, side), "style", None)
            }
            fill = {"bg_color": f"#{cell.fill.fgColor.rgb[2:]}"} if cell.fill.fill_type else {}
            self.formats[cell.style_id] = {"num_format": cell.number_format, "bold": cell.font.b, **sides, **fill}
        return cell.style_id

    def write(self, path) -> None:
        with xlsxwriter.Workbook(path) as book:
            formats = {number: book.add_format(entries) for number, entries in self.formats.items()}
            for name, cells in self.sheets.items():
                sheet = book.add_worksheet(name)
                for row, column, formula, value, style in cells:
                    if formula:
                        sheet.write_formula(row, column, formula, formats[style], value)
                    elif isinstance(value, str):
                        sheet.write_string(row, column, value, formats[style])
                    elif value is None:
                        sheet.write_blank(row, column, None, formats[style])
                    else:
                        sheet.write_number(row, column, value, formats[style])
