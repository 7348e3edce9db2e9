// One listener serves every walkthrough on the page, however many a notebook shows.
if (!window.sheetw2vListens) {
  window.sheetw2vListens = true;
  const REFERENCE = /(?:'([^']+)'!)?\$?([A-Z]+)\$?(\d+)(?::\$?([A-Z]+)\$?(\d+))?/g;
  const columnNumber = (letters) => [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);
  const indexes = new WeakMap();
  let lit = [];

  const cellsOf = (table) => {
    if (!indexes.has(table)) {
      const cells = [...table.querySelectorAll("td[data-cell]")].map((cell) => {
        const [, letters, row] = cell.dataset.cell.match(/([A-Z]+)(\d+)/);
        return [`${columnNumber(letters)},${row}`, cell];
      });
      indexes.set(table, new Map(cells));
    }
    return indexes.get(table);
  };

  function* sources(cell, view) {
    for (const [, sheet, left, top, right = left, bottom = top] of (cell.dataset.formula ?? "").matchAll(REFERENCE)) {
      const table = sheet ? view.querySelector(`table[data-sheet="${sheet}"]`) : cell.closest("table");
      for (let column = columnNumber(left); column <= columnNumber(right); column++) {
        for (let row = Number(top); row <= Number(bottom); row++) yield cellsOf(table).get(`${column},${row}`);
      }
    }
  }

  document.addEventListener("mouseover", (event) => {
    lit.forEach((cell) => cell.classList.remove("pointed", "source"));
    lit = [];
    const cell = event.target.closest?.(".sheetw2v td[data-cell]");
    if (!cell) return;
    const view = cell.closest(".sheetw2v");
    view.querySelector("output").textContent = `${cell.dataset.cell}  ${cell.dataset.formula ?? cell.textContent}`;
    lit = [...sources(cell, view)];
    lit.forEach((source) => source.classList.add("source"));
    cell.classList.add("pointed");
    lit.push(cell);
  });
}
