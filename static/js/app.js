// Behaviour that markup asks for with data- attributes, since the content security policy allows no inline script.

function on(type, selector, handle) {
  // Capturing, so that a refused confirmation stops the event before htmx sees it.
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  }, true);
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}

function toast(text) {
  const box = document.getElementById("toast");
  box.lastElementChild.textContent = text;
  box.hidden = false;
  setTimeout(() => { box.hidden = true; }, 6000);
}

on("click", "[data-expands]", (button) => {
  button.setAttribute("aria-expanded", button.getAttribute("aria-expanded") !== "true");
});

on("click", "[data-theme-switch]", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  // A cookie lets the server send the next page in the right colours, with no flash.
  document.cookie = `theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
  document.dispatchEvent(new Event("themechange"));
});

on("click", "[data-copy]", async (button) => {
  // Browsers offer no clipboard to a plain-HTTP page on another host.
  if (!navigator.clipboard) return prompt("Copy this:", button.dataset.copy);
  await navigator.clipboard.writeText(button.dataset.copy);
  const label = button.innerHTML;
  button.textContent = "Copied";
  setTimeout(() => { button.innerHTML = label; }, 1500);
});

on("change", "[data-autosubmit]", (_, event) => event.target.form.requestSubmit());

on("change", "[data-check-all]", (master) => {
  for (const box of document.getElementsByName(master.dataset.checkAll)) box.checked = master.checked;
});

on("submit", "form", (form, event) => {
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (question && !confirm(question)) {
    event.preventDefault();
    event.stopPropagation();
  }
});

// A slow form shows that it is on its way. One that answers with a download never leaves the page, hence the timer.
document.addEventListener("submit", ({ defaultPrevented, submitter, target: form }) => {
  if (defaultPrevented || !submitter) return;
  submitter.setAttribute("aria-busy", "true");
  const done = () => submitter.removeAttribute("aria-busy");
  addEventListener("pagehide", done, { once: true });
  if (form.enctype !== "multipart/form-data") setTimeout(done, 5000);
});

// A menu opens towards whichever side has room.
on("toggle", "details.menu[open]", (menu) => {
  const panel = menu.querySelector(".menu-panel");
  if (panel.getBoundingClientRect().left < (menu.closest("main")?.getBoundingClientRect().left ?? 0)) {
    panel.classList.add("from-left");
  }
});

// On a short screen the navigation scrolls, and the entry for this page should be in sight.
const here = document.querySelector(".navigation [aria-current]");
if (here) here.parentElement.scrollTop = here.offsetTop - here.parentElement.offsetTop - here.parentElement.clientHeight + 60;

document.addEventListener("click", (event) => closeMenus(event.target));
document.addEventListener("focusin", (event) => event.target.matches("main") || closeMenus(event.target));

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    event.target.closest("details.menu")?.querySelector("summary").focus();
    closeMenus(null);
  } else if (event.key === "/" && !event.target.matches("input, textarea, select")) {
    const search = document.querySelector("input[type=search]");
    if (search) event.preventDefault();
    search?.focus();
  }
});

// A page reloads when its analysis is done. Where that would undo what was typed or ticked, it offers to.
let isTouched = false;
on("input", "main", () => { isTouched = true; });
on("click", "[data-reload]", () => location.reload());
on("htmx:beforeOnLoad", "#progress", (bar, event) => {
  const isInUse = isTouched || document.querySelector("main details.menu[open]");
  if (!isInUse || !event.detail.xhr.getResponseHeader("HX-Refresh")) return;
  event.preventDefault();
  bar.replaceWith(bar.querySelector("template").content);
});

document.addEventListener("htmx:sendError", () => toast("Social Miner does not answer. Is it still running?"));
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const explained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  toast(explained ? xhr.responseText : `That did not work (error ${xhr.status}).`);
});
