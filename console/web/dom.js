// Builds the page. Data only ever becomes text nodes, so a ship's name cannot become markup.

/** @typedef {Node | string | false | null | undefined} Child */

const TOAST_MS = 4000;
const FAULT_TOAST_MS = 9000;

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]> | string} properties A string is the class.
 * @param {...Child} children
 */
export function make(tag, properties = "", ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {...Child} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== false && child != null));
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** An element that has a value, or can be disabled. @param {string} id */
export const control = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** The theme's colour, or other value, of that name. @param {string} name */
export const themed = (name) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** @param {HTMLElement} button @param {boolean} pressed */
export const press = (button, pressed) => button.setAttribute("aria-pressed", String(pressed));

/** @param {string} text @param {boolean} fault */
export function toast(text, fault = false) {
  const note = make("p", fault ? "alarm" : "", text);
  fill(byId("toasts"), byId("toasts").querySelector(".alarm:last-child"), note);
  setTimeout(() => note.remove(), fault ? FAULT_TOAST_MS : TOAST_MS);
}

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * A handler that tells the user if its job fails.
 * @template {unknown[]} A
 * @param {(...args: A) => unknown} job
 */
export function reporting(job) {
  return async (/** @type {A} */ ...args) => {
    try {
      await job(...args);
    } catch (error) {
      toast(messageOf(error), true);
    }
  };
}

/** @param {string} text @param {() => unknown} job @param {string} className */
export const button = (text, job, className = "") =>
  make("button", { className, onclick: reporting(job) }, text);

/** @param {string} id @param {(file: File) => unknown} job */
export function onFile(id, job) {
  const input = control(id);
  input.onchange = reporting(() => {
    const file = input.files?.[0];
    input.value = "";
    return file && job(file);
  });
}

/** @type {(answer: string | null) => void} */
let settle = () => {};

export const cancelQuestion = () => settle(null);

/**
 * Resolves to what was typed, or to null if the user declines.
 * @param {string} text
 * @param {string} verb The button that agrees.
 * @param {{type?: string, placeholder: string}} [field] A line to type in.
 * @param {string[]} [words] One of these must be typed there before the user can agree.
 * @returns {Promise<string | null>}
 */
export function ask(text, verb, field, words) {
  cancelQuestion();
  const dialog = /** @type {HTMLDialogElement} */ (byId("question"));
  const input = Object.assign(control("question-input"), { type: "text", value: "" }, field);
  input.hidden = !field;
  fill(byId("question-text"), text);
  fill(byId("question-yes"), verb);
  const yes = control("question-yes");
  const judge = () => (yes.disabled = words?.includes(input.value.trim().toLowerCase()) === false);
  input.oninput = judge;
  judge();
  dialog.show();
  return new Promise((resolve) => {
    settle = (answer) => {
      dialog.close();
      input.value = "";
      resolve(answer);
    };
    byId("question-no").onclick = cancelQuestion;
    yes.onclick = () => settle(input.value);
    dialog.onkeydown = (event) => {
      if (event.key === "Escape") {
        cancelQuestion();
      } else if (event.key === "Enter" && event.target === input) {
        // The focus goes back to the button that asked, which this key must not press again.
        event.preventDefault();
        yes.click();
      }
    };
  });
}

/**
 * @param {string | (() => string)} question A function's text must still hold when the user agrees.
 * @param {string} verb
 * @param {string} word To be typed, where the usual click must not be enough.
 */
export async function confirmed(question, verb, word = "") {
  const phrase = () => (typeof question === "string" ? question : question());
  const asked = phrase();
  const answer = word
    ? ask(`${asked} To continue, type “${word}”.`, verb, { placeholder: "" }, [word])
    : ask(asked, verb);
  const agreed = (await answer) !== null;
  if (agreed && phrase() !== asked) {
    throw new Error("things have changed since the question was asked, so nothing was sent");
  }
  return agreed;
}

/** @param {string} name @param {Blob} blob */
export function save(name, blob) {
  const url = URL.createObjectURL(blob);
  make("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), TOAST_MS);
}

/** @param {[string, string][]} pairs Labels and values. */
export const figures = (pairs) =>
  pairs.map(([label, value]) => make("div", "", make("dt", "", label), make("dd", "", value)));

/**
 * A heading that starts with # is of a column of numbers.
 * @param {string[]} headings
 * @param {{cells: Child[], className?: string, choose?: () => unknown}[]} rows
 * @param {string} otherwise What to say if there are no rows.
 */
export function table(headings, rows, otherwise) {
  if (rows.length === 0) {
    return make("p", "faint", otherwise);
  }
  const kinds = headings.map((heading) => (heading.startsWith("#") ? "number" : ""));
  const head = headings.map((heading, index) => make("th", kinds[index], heading.replace("#", "")));
  const body = rows.map(({ cells, className, choose }) => {
    const row = make(
      "tr",
      className,
      ...cells.map((cell, index) => make("td", kinds[index], cell)),
    );
    if (choose) {
      row.tabIndex = 0;
      row.onclick = choose;
      row.onkeydown = (event) => event.key !== "Enter" || choose();
    }
    return row;
  });
  return make("table", "", make("thead", "", make("tr", "", ...head)), make("tbody", "", ...body));
}

/**
 * Makes a job of which only the latest call counts. The job is given a function that tells, after
 * each wait, whether it has been superseded.
 * @template {unknown[]} A
 * @param {(superseded: () => boolean, ...args: A) => Promise<void>} job
 */
export function latest(job) {
  let calls = 0;
  return reporting((/** @type {A} */ ...args) => {
    const call = ++calls;
    return job(() => call !== calls, ...args);
  });
}
