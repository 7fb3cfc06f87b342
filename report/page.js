/**
 * Returns the element that the page is known to have.
 * @template {Element} T
 * @param {Element} parent
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
function find(parent, selector, kind) {
  const element = parent.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`the page has no ${selector}`);
  return element;
}

/**
 * Drops case and accents, so that "zoe" finds "Zoë".
 * @param {string} text
 * @returns {string}
 */
function fold(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

/** A table that can be sorted and searched, beside the details of its chosen row. */
class List {
  /** @param {Element} panes */
  constructor(panes) {
    this.body = find(panes, "tbody", HTMLTableSectionElement);
    this.scroller = find(panes, ".scroll", HTMLElement);
    this.detail = find(panes, ".detail", HTMLElement);
    this.counter = find(panes, "output", HTMLOutputElement);
    this.headers = [...panes.querySelectorAll("th")];
    this.ranked = [...this.body.rows];
    this.total = this.counter.value;

    const search = find(panes, "input", HTMLInputElement);
    search.addEventListener("input", () => this.search(search.value));
    this.headers.forEach((header, column) => {
      header.addEventListener("click", () => this.sort(column));
    });
    for (const row of this.ranked) {
      row.addEventListener("click", () => {
        this.choose(row);
        find(row, "button", HTMLElement).focus({ preventScroll: true });
        // On a narrow screen the details are below the table.
        if (this.detail.offsetTop > this.scroller.offsetTop) this.detail.scrollIntoView({ block: "nearest" });
      });
      row.addEventListener("keydown", (event) => this.move(row, event));
    }
    this.choose(this.ranked[0]);
  }

  /** @returns {HTMLTableRowElement[]} the rows that the search leaves, in their present order */
  shown() {
    return [...this.body.rows].filter((row) => !row.hidden);
  }

  /**
   * Shows a row's details, and makes it the table's one stop for the Tab key.
   * @param {HTMLTableRowElement | undefined} chosen
   */
  choose(chosen) {
    for (const row of this.ranked) {
      row.ariaCurrent = row === chosen ? "true" : null;
      find(row, "button", HTMLElement).tabIndex = row === chosen ? 0 : -1;
    }
    this.detail.replaceChildren(
      chosen
        ? find(chosen, "template", HTMLTemplateElement).content.cloneNode(true)
        : "No row of this list has that name.",
    );
  }

  /**
   * @param {HTMLTableRowElement} from
   * @param {KeyboardEvent} event
   */
  move(from, event) {
    const rows = this.shown();
    /** @type {Record<string, number | undefined>} */
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: rows.length, Home: -rows.length };
    const step = steps[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const to = rows[Math.min(Math.max(rows.indexOf(from) + step, 0), rows.length - 1)];
    this.choose(to);
    find(to, "button", HTMLElement).focus();
  }

  /** @param {string} query words that must all be in a row's names */
  search(query) {
    const words = fold(query).split(/\s+/);
    for (const row of this.ranked) {
      const names = fold([...row.querySelectorAll("bdi")].map((name) => name.textContent).join(" "));
      row.hidden = !words.every((word) => names.includes(word));
    }
    const rows = this.shown();
    this.counter.value = rows.length < this.ranked.length ? `${rows.length} of ${this.total}` : this.total;
    if (!rows.some((row) => row.ariaCurrent)) this.choose(rows[0]);
  }

  /**
   * Sorts names and ranks upwards and other numbers downwards, and a second time the other way. Ties stay by rank.
   * @param {number} column
   */
  sort(column) {
    const header = this.headers[column];
    const numeric = header.classList.contains("number");
    const descending = header.ariaSort ? header.ariaSort === "ascending" : numeric && column > 0;
    for (const other of this.headers) other.ariaSort = null;
    header.ariaSort = descending ? "descending" : "ascending";

    const collator = new Intl.Collator(undefined, { numeric: true });
    /** @type {(a: HTMLElement, b: HTMLElement) => number} */
    const compare = numeric
      ? (a, b) => Number(a.dataset.value) - Number(b.dataset.value)
      : (a, b) => collator.compare(a.textContent, b.textContent);
    const sign = descending ? -1 : 1;
    this.body.append(...[...this.ranked].sort((a, b) => sign * compare(a.cells[column], b.cells[column])));
    this.scroller.scrollTop = 0;
  }
}

for (const panes of document.querySelectorAll(".panes")) new List(panes);
