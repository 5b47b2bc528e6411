// A table or a derivation, which stands in a talk where charts otherwise do.

const SHEET_SIZES = [1.5, 1.35, 1.2, 1.1, 1, 0.92, 0.85]; // in em. The first that fits is taken.

function formulaElement({ svg, width, height, source }) {
  const made = withAttributes(element("span", "ls-formula"), { role: "img", "aria-label": source });
  // As a mask, the picture takes the colour of the text, in light and in dark.
  const mask = `url("data:image/svg+xml,${encodeURIComponent(svg)}") left center / contain no-repeat`;
  Object.assign(made.style, { mask, width: `${width}em`, aspectRatio: `${width} / ${height}` });
  return made;
}

function sheetElement({ headings, rows, is_numeric, note }) {
  const row = (tag, cells) =>
    element(
      "tr",
      "",
      ...cells.map((cell, i) =>
        element(tag, is_numeric[i] ? "ls-number" : "", cell.svg ? formulaElement(cell) : cell),
      ),
    );
  const table = element(
    "table",
    headings.length ? "ls-table" : "ls-derivation",
    ...(headings.length ? [row("th", headings)] : []),
    ...rows.map((cells) => row("td", cells)),
  );
  return element("div", "ls-sheet", element("div", "", table, element("p", "ls-note", note)));
}

function fitSheet(sheet) {
  for (const size of SHEET_SIZES) {
    sheet.style.fontSize = `${size}em`;
    if (sheet.scrollHeight <= sheet.clientHeight && sheet.scrollWidth <= sheet.clientWidth) return;
  }
}
