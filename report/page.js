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
 * Returns the data that a part of the page has for this script.
 * @param {Element} parent
 * @returns {unknown}
 */
function dataOf(parent) {
  return JSON.parse(find(parent, "script", HTMLScriptElement).text);
}

const sameLetter = new Intl.Collator("en", { sensitivity: "base" });
const plainLetters = [..."abcdefghijklmnopqrstuvwxyz", "ae", "oe", "ss"];
/** What is typed for a letter that has no accent to drop. The collator knows the others, such as ł and ø. */
const typed = new Map(Object.entries({ ı: "i", þ: "th", "’": "'" }));

/**
 * Drops case and accents, so that "zoe" finds "Zoë", and "lodz" finds "Łódź".
 * @param {string} text
 * @returns {string}
 */
function fold(text) {
  const bare = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ς", "σ");
  return bare.replace(/[\p{Script=Latin}’](?<![a-z])/gu, (letter) => {
    const plain = typed.get(letter) ?? plainLetters.find((p) => sameLetter.compare(p, letter) === 0) ?? letter;
    typed.set(letter, plain);
    return plain;
  });
}

/**
 * Saves a CSV file. Its first character tells a spreadsheet that it is UTF-8.
 * @param {string} name
 * @param {string[]} lines
 */
function download(name, lines) {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  link.click();
}

/** @typedef {{ names: string, relation?: string, line: string, label?: string }} RowData */

const reviewSection = document.querySelector("#review");
const review = /** @type {{ network: string, header: string, earlier: Record<string, string> } | null} */ (
  reviewSection && dataOf(reviewSection)
);

/** A table that can be sorted, searched and marked, beside the details of its chosen row. */
class List {
  /**
   * @param {Element} section
   * @param {() => void} onMark
   */
  constructor(section, onMark) {
    this.id = section.id;
    this.onMark = onMark;
    this.data = /** @type {{ header: string, rightIsLink: boolean, rows: RowData[] }} */ (dataOf(section));
    this.body = find(section, "tbody", HTMLTableSectionElement);
    this.scroller = find(section, ".scroll", HTMLElement);
    this.detail = find(section, ".detail", HTMLElement);
    this.counter = find(section, "output", HTMLOutputElement);
    this.query = find(section, "input", HTMLInputElement);
    this.relation = section.querySelector("select");
    this.headers = [...section.querySelectorAll("th")];
    this.ranked = [...this.body.rows];
    this.names = this.ranked.map((row, i) =>
      fold(`${this.data.rows[i].names} ${[...row.querySelectorAll("bdi")].map((name) => name.textContent).join(" ")}`),
    );
    this.total = this.counter.value;

    // Browsers fill controls in again only some of the time, so each of the page's entries in the history holds them.
    const keep = () =>
      history.replaceState({ ...history.state, [this.id]: [this.query.value, this.relation?.value] }, "");
    addEventListener("popstate", keep);
    find(section, ".tools", HTMLElement).addEventListener("input", () => {
      this.search();
      keep();
    });
    find(section, ".download", HTMLElement).addEventListener("click", () => {
      download(`${this.id}.csv`, [this.data.header, ...this.shown().map((row) => this.dataOf(row).line)]);
    });
    this.headers.forEach((header, column) => {
      header.addEventListener("click", () => this.sort(column));
    });
    for (const row of this.ranked) {
      row.dataset.mark = this.stored((storage) => storage.getItem(this.keyOf(row))) ?? "";
      row.addEventListener("click", () => {
        this.choose(row);
        find(row, "button", HTMLElement).focus({ preventScroll: true });
        // On a narrow screen the details are below the table.
        if (this.detail.offsetTop > this.scroller.offsetTop) this.detail.scrollIntoView({ block: "nearest" });
      });
      row.addEventListener("keydown", (event) => this.press(row, event));
    }
    const [query = "", relation = ""] = history.state?.[this.id] ?? [];
    this.query.value = query;
    if (this.relation) this.relation.value = relation;
    this.search();
  }

  /**
   * @param {HTMLTableRowElement} row
   * @returns {RowData}
   */
  dataOf(row) {
    return this.data.rows[this.ranked.indexOf(row)];
  }

  /**
   * Returns the name under which the browser keeps a row's mark. All local files may share one store.
   * @param {HTMLTableRowElement} row
   * @returns {string}
   */
  keyOf(row) {
    return JSON.stringify([review?.network, this.id, this.dataOf(row).label]);
  }

  /**
   * Uses the browser's store. Where that is off or full, marks last as long as the page is open.
   * @template T
   * @param {(storage: Storage) => T} use
   * @returns {T | undefined}
   */
  stored(use) {
    try {
      return use(localStorage);
    } catch {
      return undefined;
    }
  }

  /**
   * Marks a row, or takes the same mark away.
   * @param {HTMLTableRowElement} row
   * @param {string} verdict "right" or "wrong"
   */
  mark(row, verdict) {
    if (!this.dataOf(row).label) return;
    const mark = row.dataset.mark === verdict ? "" : verdict;
    row.dataset.mark = mark;
    this.stored((storage) => (mark ? storage.setItem(this.keyOf(row), mark) : storage.removeItem(this.keyOf(row))));
    this.showMark(row);
    this.onMark();
  }

  /** @param {HTMLTableRowElement} row the chosen one */
  showMark(row) {
    for (const button of this.detail.querySelectorAll("button")) {
      button.ariaPressed = String(button.value === row.dataset.mark);
      button.onclick = () => this.mark(row, button.value);
    }
  }

  /** @returns {[string, string][]} for each marked row, its line in a file of labels, and its verdict */
  labels() {
    return this.ranked
      .filter((row) => row.dataset.mark)
      .map((row) => {
        const verdict = (row.dataset.mark === "right") === this.data.rightIsLink ? "1" : "0";
        return [this.dataOf(row).label ?? "", verdict];
      });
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
    if (chosen) this.showMark(chosen);
  }

  /**
   * @param {HTMLTableRowElement} from
   * @param {KeyboardEvent} event
   */
  press(from, event) {
    const verdict = { y: "right", n: "wrong" }[event.key.toLowerCase()];
    if (verdict && !event.ctrlKey && !event.metaKey && !event.altKey) this.mark(from, verdict);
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

  /** Keeps the rows of the chosen relation whose names hold every word of the query. */
  search() {
    const words = fold(this.query.value).split(/\s+/);
    const relation = this.relation?.value;
    this.ranked.forEach((row, i) => {
      const fits = !relation || this.data.rows[i].relation === relation;
      row.hidden = !fits || !words.every((word) => this.names[i].includes(word));
    });
    const rows = this.shown();
    const filters = [this.query.value.trim(), relation].filter(Boolean).map((text) => `“${text}”`);
    this.counter.value =
      rows.length < this.ranked.length
        ? `${rows.length} of ${this.total}; those without ${filters.join(" and ")} are hidden`
        : this.total;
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

/**
 * Counts the marks, and offers them as a file.
 * @param {List[]} lists
 */
function offerMarks(lists) {
  if (!reviewSection || !review) return;
  const { header, earlier } = review;
  const marked = lists.flatMap((list) => list.labels());
  const labels = new Map([...Object.entries(earlier), ...marked]);
  const button = find(reviewSection, "button", HTMLButtonElement);
  button.disabled = marked.length === 0;
  button.onclick = () =>
    download("labels.csv", [header, ...[...labels].map(([line, verdict]) => `${line}${verdict}\n`)]);
  const count = marked.length === 1 ? "1 row is" : `${marked.length} rows are`;
  find(reviewSection, "output", HTMLOutputElement).value = marked.length ? `${count} marked.` : "No row is marked.";
}

/** @type {List[]} */
const lists = [...document.querySelectorAll(".list:has(.panes)")].map(
  (list) => new List(list, () => offerMarks(lists)),
);
offerMarks(lists);
