"use strict";

// Laying out thousands of rows would stall every keystroke in the filter.
const ROWS_AT_ONCE = 500;
const MOST_SUGGESTIONS = 6;
const byWords = new Intl.Collator("en", { numeric: true }).compare;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function sorted(rows, column, numeric, direction) {
  const keyed = rows.map((row) => [row.cells[column].textContent, row]);
  const number = (text) => parseFloat(text.replace("<", ""));
  const compare = numeric ? (first, second) => number(first) - number(second) : byWords;
  // Empty cells come last in either direction.
  keyed.sort(([first], [second]) => (first && second ? direction * compare(first, second) : !first - !second));
  return keyed.map(([, row]) => row);
}

// Whole words where the table has them, or else parts of words. A number is never cut: ME1 is not ME10.
function pattern(term, texts) {
  const literal = term.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const whole = new RegExp(`(?<![\\p{L}\\p{N}_])${literal}(?![\\p{L}\\p{N}_])`, "iu");
  if (texts.some((text) => whole.test(text))) return whole;
  return new RegExp(literal + (/^[^.]*\d$/.test(term) ? "(?!\\d)" : ""), "iu");
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/tab-separated-values" }));
  element("a", { href, download: name }).click();
}

function enhance(box) {
  const body = box.querySelector("tbody");
  const headings = [...box.querySelectorAll("th")];
  const original = [...body.rows];
  let rows = original;
  let limit = ROWS_AT_ONCE;
  let texts;

  const filter = element("input", { type: "search", placeholder: "Filter rows", ariaLabel: "Filter rows" });
  const pick = element("select", { ariaLabel: "Rows to show" }, new Option("All rows", ""));
  const picked = (row) => row.cells[box.dataset.pick].textContent;
  const status = element("span", { role: "status" });
  const more = element("button", { textContent: "Show all" });
  const save = element("button", { textContent: "Save TSV" });
  const file = box.querySelector("script");
  box.prepend(element("div", { className: "tools" }, filter, status, more, file ? save : ""));
  if (box.dataset.pick) {
    for (const [value, group] of Map.groupBy(original.filter(picked), picked)) {
      pick.add(new Option(`Only ${value} (${group.length})`, value));
    }
    filter.after(pick);
  }

  function matching() {
    const chosen = pick.value ? rows.filter((row) => picked(row) === pick.value) : rows;
    const terms = filter.value.split(/\s+/).filter(Boolean);
    if (!terms.length) return chosen;
    texts ??= new Map(original.map((row) => [row, [...row.cells].map((cell) => cell.textContent).join(" ")]));
    const patterns = terms.map((term) => pattern(term, [...texts.values()]));
    return chosen.filter((row) => patterns.every((each) => each.test(texts.get(row))));
  }

  function show() {
    const found = matching();
    const shown = found.slice(0, limit);
    body.replaceChildren(...shown);
    more.hidden = shown.length === found.length;
    const terms = [pick.value, filter.value.trim()].filter(Boolean).map((term) => `“${term}”`);
    const total = `${rows.length} ${rows.length === 1 ? "row" : "rows"}`;
    status.textContent = terms.length ? `Filtered by ${terms.join(" and ")}: ${found.length} of ${total}` : total;
    if (!more.hidden) status.textContent += `; only the first ${limit} are shown`;
    status.classList.toggle("partial", shown.length < rows.length || terms.length > 0);
  }

  for (const cell of headings) {
    cell.append(element("button", { title: "Sort by this column" }, ...cell.childNodes));
    cell.onclick = () => {
      const descending = cell.ariaSort === "ascending";
      for (const other of headings) other.ariaSort = null;
      cell.ariaSort = descending ? "descending" : "ascending";
      rows = sorted(rows, cell.cellIndex, cell.matches(".number"), descending ? -1 : 1);
      show();
    };
  }
  filter.oninput = pick.onchange = show;
  more.onclick = () => {
    limit = Infinity;
    show();
  };
  // The cells are rounded for reading, so the lines of the file itself are saved.
  save.onclick = () => {
    const { name, text, order } = JSON.parse(file.textContent);
    const [header, ...lines] = text.match(/(?:"[^"]*"|[^"\n])*\n/g);
    const places = new Map(original.map((row, place) => [row, order ? order[place] : place]));
    const wanted = matching().map((row) => places.get(row));
    if (rows === original) wanted.sort((first, second) => first - second);
    download(name, header + wanted.map((place) => lines[place]).join(""));
  };
  show();
}

function enhanceGeneFinder(form) {
  const [input, answer] = [form.querySelector("input"), form.querySelector("output")];
  const lists = [...document.querySelectorAll(".genes")];
  let genes;
  const describe = ({ gene, list }) => {
    const { module } = list.dataset;
    const link = element("a", { href: `#${list.closest("[id]").id}`, textContent: module || "no module" });
    return element("p", {}, element("b", { textContent: gene }), " is in ", link);
  };
  input.oninput = () => {
    genes ??= lists.flatMap((list) => list.textContent.split(", ").map((gene) => ({ gene, list })));
    const wanted = input.value.trim().toLowerCase();
    const alike = genes.filter(({ gene }) => gene.toLowerCase().startsWith(wanted));
    const exact = alike.filter(({ gene }) => gene.length === wanted.length);
    const lines = (exact.length ? exact : alike.slice(0, MOST_SUGGESTIONS)).map(describe);
    if (!exact.length) lines.unshift(element("p", {}, `${input.value.trim()} is not among the genes that were kept.`));
    answer.replaceChildren(...(wanted ? lines : []));
  };
  input.onkeydown = (event) => {
    if (event.key === "Enter") answer.querySelector("a")?.click();
  };
  form.hidden = !lists.length;
}

function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  target?.scrollIntoView();
}

document.querySelectorAll(".rows").forEach(enhance);
enhanceGeneFinder(document.querySelector("search"));
for (const figure of document.querySelectorAll("figure")) {
  const link = { className: "save", textContent: "Save SVG", download: `${figure.dataset.name}.svg` };
  figure.querySelector(".behind").before(element("a", { ...link, href: figure.querySelector("img").src }));
}
// A click on the link that the address already names changes no hash.
addEventListener("click", (event) => reveal(event.target.closest("a[href^='#']")?.hash ?? ""));
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);
