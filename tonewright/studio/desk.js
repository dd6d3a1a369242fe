// The review desk. Gradio runs this with `element`, `server` and `upload` in scope.
// The server decides everything, and each reply holds all that is to be shown. Users' text is set
// as text; only the reply's `…_html` values, which the server has escaped, are set as HTML.

const root = element.querySelector(".desk");
const parts = Object.fromEntries([...root.querySelectorAll("[data-part]")].map((e) => [e.dataset.part, e]));
const STATES = {
  attention: "Needs attention", ready: "To review", waiting: "Not written", unchanged: "Lacks nothing",
  approved: "Approved", edited: "Edited", kept: "Old text kept",
};
const MODES = { missing: "only_missing", rewrite: "facts_from_description", replace: "replace" };
const KNOWN = "tonewright-desks";

let desk = null; // the last reply's
const opened = new URLSearchParams(location.search);
let name = opened.get("desk");
let voices = [];
let refused = null; // an upload that could not be read, to try again with other settings
let editing = false;
let queue = Promise.resolve();
let pollTimer, searchTimer;
const chosen = new Set();

function make(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
const number = (count) => (count || 0).toLocaleString("en");
const badge = (state) => make("span", { className: `state ${state}` }, STATES[state]);
const items = (texts) => texts.map((text) => make("li", {}, text));
const known = () => JSON.parse(localStorage.getItem(KNOWN) || "[]");
const modeOf = (options) => ["replace", "rewrite", "missing"].find((m) => options[MODES[m]]) || "keep";
const modeOptions = (mode) => Object.fromEntries(Object.entries(MODES).map(([m, o]) => [o, m === mode]));

// Requests go one at a time, so that quick keys apply to the products in turn.
function send(request) {
  queue = queue.then(async () => {
    const isPoll = request.action === "poll";
    if (isPoll && !name) return;
    root.setAttribute("aria-busy", !isPoll);
    const opens = request.action === "options" || request.desk || (name && !desk);
    if (opens) parts.said.textContent = "Reading the catalogue…";
    const view = { desk: name, key: desk?.product?.key, query: parts.query.value, known: known() };
    if (parts.filter.value) view.states = [parts.filter.value];
    const reply = await server.answer({ ...view, ...request }).catch(() => null);
    root.setAttribute("aria-busy", false);
    receive(request, reply || { error: "The studio does not answer, so this was not saved. Is it still running?" });
  }).catch((error) => showError(String(error)));
}

function showError(message) {
  parts.error.hidden = !message;
  parts.error.textContent = message || "";
  if (message) parts.error.scrollIntoView({ block: "nearest" });
}

function receive(request, reply) {
  if (request.action !== "poll" || reply.error) showError(reply.error);
  if (request.action === "upload") refused = reply.error ? request.path : null;
  if (reply.error) {
    parts.said.textContent = "";
    if (refused) parts.settings.open = true; // they may be what it needs
    if (!desk && name) { // the address names a desk that has gone
      name = null;
      queue.then(() => send({ action: "show" })).then(() => queue).then(() => showError(reply.error));
    }
    return;
  }
  const isNew = reply.desk?.name !== desk?.name;
  if (isNew || request.action === "edit") editing = false;
  if (isNew || request.keys || request.all) clearChoice();
  if (request.action !== "poll") parts.said.textContent = reply.said || "";
  if (!voices.length) parts.voices.append(...reply.voices.map((voice) => new Option(voice)));
  const before = JSON.stringify(desk?.product);
  [desk, voices, name] = [reply.desk, reply.voices, reply.desk?.name];
  remember();
  for (const part of ["header", "work", "files"]) parts[part].hidden = !desk;
  parts.start.hidden = !!desk;
  parts.notices.replaceChildren(...items(desk?.notices || []));
  if (isNew) fillForm(desk?.options || {});
  if (!desk) return drawSaved(reply.saved);
  drawHeader();
  drawList(request.action !== "poll");
  if (!editing && (request.action !== "poll" || before !== JSON.stringify(desk.product))) drawProduct();
  if (isNew || request.action === "edit") root.focus({ preventScroll: true });
  if (reply.download) download(reply.download);
  if (desk.progress.error) showError(desk.progress.error);
  clearTimeout(pollTimer);
  if (desk.progress.is_running) pollTimer = setTimeout(() => send({ action: "poll" }), 700);
}

function remember() {
  const address = new URL(location);
  for (const [parameter, value] of [["desk", name], ["product", desk?.product?.key]]) {
    value ? address.searchParams.set(parameter, value) : address.searchParams.delete(parameter);
  }
  if (address.href !== location.href) history.replaceState(null, "", address);
  if (name && !known().includes(name)) localStorage.setItem(KNOWN, JSON.stringify([...known(), name]));
}

function download({ name, base64 }) {
  const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function fillForm(options) {
  const { elements } = parts.form;
  parts.form.reset();
  for (const key of ["style", "reference", "layout", "include", "exclude", "sheet", "encoding", "mapping"]) {
    if (options[key]) elements[key].value = [options[key]].flat().join(", ");
  }
  elements.mode.value = modeOf(options);
  elements.phrasebook.checked = options.phrasebook !== false;
  for (const box of elements.fields) box.checked = (options.fields || ["description"]).includes(box.value);
}

function readForm() {
  const data = new FormData(parts.form);
  const text = (key) => data.get(key).trim() || null;
  const list = (key) => data.get(key).split(",").map((part) => part.trim()).filter(Boolean);
  return {
    style: text("reference") ? null : data.get("style"), reference: text("reference"),
    layout: text("layout"), sheet: text("sheet"), encoding: text("encoding"), mapping: text("mapping"),
    include: list("include"), exclude: list("exclude"), fields: data.getAll("fields"),
    phrasebook: data.has("phrasebook"), ...modeOptions(data.get("mode")),
  };
}

function drawSaved(saved) {
  parts.saved.replaceChildren(...saved.map(([desk, file, used]) => make("li", {},
    make("button", { onclick: () => send({ action: "show", desk }) }, `Continue with ${file}`),
    make("small", {}, new Date(1000 * used).toLocaleString()))));
}

function drawHeader() {
  const { counts, progress } = desk;
  const total = Object.values(counts).reduce((sum, count) => sum + count);
  const accepted = (counts.approved || 0) + (counts.edited || 0);
  parts.file.textContent = desk.file;
  parts.summary.textContent = [desk.platform, `${number(total)} products`,
    `${number(accepted + (counts.kept || 0))} decided`].filter(Boolean).join(" · ");
  parts.running.hidden = !progress.is_running;
  Object.assign(parts.progress, { max: progress.total || 1, value: progress.done });
  parts.done.textContent = progress.is_cancelled ? "Stopping…" : `${number(progress.done)} of ${number(progress.total)}`;
  parts.write.hidden = progress.is_running || !counts.waiting;
  parts.write.textContent = `Write the other ${number(counts.waiting)}`;
  parts.download.textContent = `Download ${desk.has_import_file ? "import file" : "file"} (${number(accepted)})`;
  parts.download.disabled = !accepted;
  parts.whole.hidden = !desk.has_import_file;
  parts.delete.textContent = "Delete this catalogue";
  delete parts.delete.dataset.sure;
  if (!parts.filter.length) parts.filter.append(...["", ...Object.keys(STATES)].map((s) => new Option("", s)));
  for (const option of parts.filter.options) {
    option.text = `${STATES[option.value] || "All products"} (${number(option.value ? counts[option.value] : total)})`;
  }
}

function clearChoice() {
  chosen.clear();
  parts.all.checked = false;
}

function choose(key) {
  if (parts.all.checked) clearChoice();
  chosen.delete(key) || chosen.add(key);
  drawList();
}

function drawList(scroll) {
  const all = parts.all.checked;
  const signature = JSON.stringify([desk.rows, desk.product?.key, all, [...chosen]]);
  if (parts.rows.dataset.drawn !== signature) { // or a poll could swallow a click
    parts.rows.dataset.drawn = signature;
    parts.rows.replaceChildren(...desk.rows.map(([key, title, state]) => make(
      "li", { ariaCurrent: String(key === desk.product?.key) },
      make("input", { type: "checkbox", checked: all || chosen.has(key), ariaLabel: `Choose ${title}`, onchange: () => choose(key) }),
      make("button", { onclick: () => editing ? stillEditing() : send({ action: "show", key }) },
        make("span", { dir: "auto" }, title), badge(state)))));
  }
  const count = all ? desk.found : chosen.size;
  parts.bulk.hidden = !count;
  parts.found.textContent = count ? `${number(count)} chosen` : desk.found ? `Choose all ${number(desk.found)}` : "No product matches";
  parts.pages.hidden = desk.found === desk.rows.length;
  parts.page.textContent = `${number(desk.first + 1)}–${number(desk.first + desk.rows.length)} of ${number(desk.found)}`;
  const current = parts.rows.querySelector("[aria-current=true]");
  if (scroll && current) parts.rows.scrollTop = Math.min(current.offsetTop,
    Math.max(parts.rows.scrollTop, current.offsetTop + current.offsetHeight - parts.rows.clientHeight));
}

function newText(text, product) {
  if (editing) {
    const value = (parts.source.checked && text.source) || text.typed;
    const rows = text.field === "description" ? 14 : 3;
    return make("textarea", { value, defaultValue: value, rows, name: text.field, dir: "auto", ariaLabel: `New ${text.label}` });
  }
  if (text.new_html) return make("div", { className: "new", innerHTML: text.new_html });
  const why = product.is_imported ? "Decided earlier. The shop's text stays." : product.state === "waiting" ? "Being written…" : "No change.";
  return make("div", { className: "new none" }, why);
}

function drawProduct() {
  const { product } = desk;
  parts.product.hidden = !product;
  if (!product) return;
  parts.title.textContent = product.title;
  parts.state.replaceChildren(badge(product.state));
  parts.actions.hidden = editing || product.is_unreadable;
  parts.editing.hidden = !editing;
  parts.reopen.hidden = !product.is_decided;
  parts["source-label"].hidden = product.texts.every((text) => text.source === null);
  const options = { ...desk.options, ...product.changes };
  const byReference = options.reference ? [new Option("like the reference", "")] : [];
  parts.voice.replaceChildren(...byReference, ...voices.map((voice) => new Option(voice)));
  parts.voice.value = options.reference ? "" : options.style || voices[0];
  parts.mode.value = modeOf(options);
  parts.warnings.replaceChildren(...items(product.warnings));
  parts.texts.replaceChildren(...product.texts.flatMap((text) => [
    make("div", {}, make("h4", {}, `${text.label}: old`), text.old_html
      ? make("div", { className: "before", innerHTML: text.old_html }) : make("div", { className: "before none" }, "None.")),
    make("div", {}, make("h4", {}, `${text.label}: new`), newText(text, product))]));
  parts.added.replaceChildren(...(editing ? [] : product.added).map(({ phrase, for: subject }) => make("li", {},
    make("span", {}, make("mark", { className: "added" }, phrase), ` (for ${subject})`),
    make("button", { onclick: () => send({ action: "reject", phrase }) }, "Reject everywhere"))));
  parts.facts.replaceChildren(...[...product.facts, ["Id", product.id]].flatMap(
    ([label, value]) => [make("dt", {}, label), make("dd", { dir: "auto" }, value)]));
}

const boxes = () => [...parts.texts.querySelectorAll("textarea")];
const isChanged = () => editing && boxes().some((box) => box.value !== box.defaultValue);
const stillEditing = () => (parts.said.textContent = "Save or discard your edit first.");

function setEditing(on) {
  editing = on && !!desk.product && !desk.product.is_unreadable;
  drawProduct();
  (editing ? boxes()[0] : root).focus({ preventScroll: true });
}

function act(action, { step, what, bulk } = {}) {
  if (action === "save") {
    const texts = Object.fromEntries(boxes().map((box) => [box.name, box.value]));
    return send({ action: "edit", texts, as_source: parts.source.checked });
  }
  if (action === "discard") return setEditing(false);
  if (editing && !["write", "cancel"].includes(action)) return stillEditing();
  if (action === "edit") return void (queue = queue.then(() => setEditing(true)));
  if (action === "close") return send({ action: "show", desk: null });
  if (action === "delete" && !parts.delete.dataset.sure) {
    parts.delete.dataset.sure = "yes";
    return void (parts.delete.textContent = "Really delete it, with its decisions?");
  }
  const choice = bulk === undefined ? {} : parts.all.checked ? { all: true } : { keys: [...chosen] };
  send({ action, what, step: Number(step || 0), ...choice });
}

const useVoice = (style) => style && send({ action: "again", changes: { style, reference: null } });
const KEYS = {
  j: () => act("move", { step: 1 }), k: () => act("move", { step: -1 }),
  a: () => act("approve", { step: 1 }), o: () => act("keep", { step: 1 }),
  e: () => act("edit"), t: () => act("again"), u: () => act("undo"),
  v: () => useVoice(voices[(voices.indexOf(parts.voice.value) + 1) % voices.length]),
  x: () => (queue = queue.then(() => desk.product && choose(desk.product.key))),
  "/": () => parts.query.focus(),
};

document.addEventListener("keydown", (event) => {
  if (!desk || !root.offsetParent) return; // another tab is showing
  const withControl = event.ctrlKey || event.metaKey;
  if (editing) {
    if (event.key === "Escape") act("discard");
    if (event.key === "Enter" && withControl) act("save");
  } else if (event.target.matches("input:not([type=checkbox]), textarea, select")) {
    if (event.target === parts.query && ["Enter", "Escape"].includes(event.key)) root.focus({ preventScroll: true });
  } else if (!withControl && !event.altKey && KEYS[event.key.toLowerCase()]) {
    event.preventDefault();
    if (!event.repeat || "jk".includes(event.key)) KEYS[event.key.toLowerCase()]();
  }
});
root.addEventListener("click", (event) => {
  const button = event.target.closest("[data-action]");
  // The second click of a double click would approve the next product unseen.
  if (button && (event.detail < 2 || button.dataset.action === "move")) act(button.dataset.action, button.dataset);
});
for (const input of root.querySelectorAll("[data-upload]")) {
  input.addEventListener("change", async () => {
    const [file] = input.files;
    if (!file) return;
    parts.said.textContent = `Reading ${file.name}…`;
    const sent = await upload(file).catch(() => showError(`${file.name} could not be uploaded.`));
    input.value = "";
    if (!sent) parts.said.textContent = "";
    if (sent) send({ action: input.dataset.upload, path: sent.path, options: readForm() });
  });
}
parts.form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (editing) stillEditing();
  else if (desk) send({ action: "options", options: readForm() });
  else if (refused) send({ action: "upload", path: refused, options: readForm() });
});
function search() {
  if (editing) return stillEditing();
  clearChoice();
  send({ action: "search" });
}
parts.query.addEventListener("input", () => {
  clearTimeout(searchTimer);
  searchTimer = setTimeout(search, 150);
});
for (const [select, changed] of [
  [parts.filter, search],
  [parts.voice, () => useVoice(parts.voice.value)],
  [parts.mode, () => send({ action: "again", changes: modeOptions(parts.mode.value) })],
]) {
  select.addEventListener("change", () => {
    changed();
    root.focus({ preventScroll: true }); // so that the keys work again
  });
}
parts.all.addEventListener("change", () => {
  chosen.clear();
  drawList();
});
parts.source.addEventListener("click", (event) => {
  if (!isChanged()) return drawProduct();
  event.preventDefault();
  stillEditing();
});
window.addEventListener("beforeunload", (event) => isChanged() && event.preventDefault());
send({ action: "show", key: opened.get("product") });
