// Findings are saved as they are typed. Until the server has them, the browser keeps a draft, and tries again.
// `on` and `toast` come from app.js.

const preview = document.querySelector("[data-save-findings]");
const draftPrefix = `findings ${preview.dataset.user} ${preview.dataset.saveFindings} `;
const boxes = new Map(); // By panel key.

const PAUSE_MS = 500;
const RETRY_MS = 3000;
const TIMEOUT_MS = 15000;

const draftedPanels = () =>
  Object.keys(localStorage).filter((key) => key.startsWith(draftPrefix)).map((key) => key.slice(draftPrefix.length));

class FindingsBox {
  constructor(element) {
    this.element = element;
    this.panel = element.dataset.findings;
    this.field = element.querySelector("textarea");
    this.conflict = element.querySelector(".report-conflict");
    // What the server may hold without anybody else having written: its last answer, and whatever went unanswered.
    this.seen = [this.field.defaultValue];
    this.isSaved = true;
    this.queue = Promise.resolve();

    this.field.addEventListener("input", () => this.changed());
    this.field.addEventListener("change", () => this.save());
    this.conflict.addEventListener("click", ({ target }) => target.dataset.keep && this.settle(target.dataset.keep));

    const draft = JSON.parse(localStorage.getItem(draftPrefix + this.panel));
    if (draft) {
      [this.field.value, this.seen] = [draft.text, draft.seen];
      this.changed();
    }
  }

  changed() {
    this.isSaved = false;
    this.keepDraft();
    if (!this.hasFailed) this.say("Saving…");
    this.saveAfter(PAUSE_MS);
  }

  keepDraft() {
    const key = draftPrefix + this.panel;
    if (this.isSaved) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify({ text: this.field.value, seen: this.seen }));
  }

  saveAfter(milliseconds) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), milliseconds);
  }

  save() {
    clearTimeout(this.timer);
    const isDue = () => !this.isSaved && this.conflict.hidden;
    this.queue = this.queue.then(() => isDue() && this.send().catch(() => this.retry()));
    return this.queue;
  }

  async send() {
    const text = this.field.value;
    const seen = this.seen;
    this.seen = [...new Set([...seen, text])];
    this.keepDraft();
    const response = await fetch(preview.dataset.saveFindings, {
      method: "POST",
      headers: { ...JSON.parse(document.body.getAttribute("hx-headers")), "HX-Request": "true" },
      body: new URLSearchParams([["panel", this.panel], ["text", text], ...seen.map((one) => ["seen", one])]),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.status >= 500) return this.retry();
    const answer = await response.text();
    this.seen = response.ok ? [text] : seen;
    this.isSaved = response.ok && this.field.value === text;
    this.keepDraft();
    this.conflict.hidden = response.status !== 409;

    if (response.ok) {
      this.say(this.isSaved ? "Saved" : "Saving…");
    } else if (response.status === 409) {
      const { problem, theirs } = JSON.parse(answer);
      this.conflict.querySelector("blockquote").textContent = theirs;
      this.say(problem, true);
    } else if (response.status === 401 || response.status === 403) {
      this.say("Not saved: your login has ended or changed. This browser keeps the text. ", true);
      const link = Object.assign(document.createElement("a"), { href: location.pathname + location.search });
      link.textContent = "Log in again";
      this.element.querySelector("output").append(link);
    } else {
      this.say(response.status === 404 ? "Not saved: this layout has been deleted." : answer, true);
    }
  }

  retry() {
    this.say("Not saved yet: the server does not answer. This browser keeps the text, and is trying again.", true);
    this.saveAfter(RETRY_MS);
  }

  settle(kept) {
    const theirs = this.conflict.querySelector("blockquote").textContent;
    const both = [...new Set([...theirs.split("\n"), ...this.field.value.split("\n")])].join("\n");
    this.field.value = { both, theirs, mine: this.field.value }[kept];
    this.seen = [theirs];
    this.conflict.hidden = true;
    this.hasFailed = false;
    this.changed();
    this.save();
  }

  say(sentence, hasFailed = false) {
    const output = this.element.querySelector("output");
    this.hasFailed = hasFailed;
    output.textContent = sentence;
    output.classList.toggle("report-unsaved", hasFailed);
  }
}

// A draft may outlast its panel, as when a story leaves the report.
function addBoxFor(panel) {
  const setAside = document.getElementById("set-aside");
  const part = setAside.querySelector("template").content.cloneNode(true);
  Object.assign(part.querySelector("[data-findings]"), { id: `findings-${panel}` }).dataset.findings = panel;
  setAside.append(part);
  setAside.hidden = false;
}

preview.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target !== preview) return;
  for (const panel of draftedPanels()) {
    if (!document.getElementById(`findings-${panel}`)) addBoxFor(panel);
  }
  for (const element of preview.querySelectorAll("[data-findings]")) {
    const earlier = boxes.get(element.dataset.findings)?.element;
    if (!earlier) boxes.set(element.dataset.findings, new FindingsBox(element));
    else if (earlier !== element) element.replaceWith(earlier);
  }
});

// Freezing and downloading wait until every finding is saved, and do not go ahead without one.
on("click", "[data-needs-findings]", async (control, event) => {
  const unsavedBox = () => [...boxes.values()].find((box) => !box.isSaved);
  const isLoading = !boxes.size && draftedPanels().length;
  if (!unsavedBox() && !isLoading) return;
  event.preventDefault();
  await Promise.all([...boxes.values()].map((box) => box.save()));
  if (!unsavedBox() && !isLoading) return control.click();
  unsavedBox()?.field.focus();
  toast("Some findings are not saved, so the report would lack them. Save or remove them first.");
});
