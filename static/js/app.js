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

// What one page leaves for the next page in the same tab, which takes it or lets it go.
const handOver = {
  give: (name, value) => sessionStorage.setItem(name, JSON.stringify(value)),
  take(name) {
    const value = JSON.parse(sessionStorage.getItem(name));
    sessionStorage.removeItem(name);
    return value;
  },
};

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

// Ticks go into the page's address and its pager's links, so that turning the page or coming back loses none.
on("change", "[data-keeps-ticks]", (form) => {
  const name = form.dataset.keepsTicks;
  function withTicks(address) {
    const url = new URL(address);
    url.searchParams.delete(name);
    for (const value of new FormData(form).getAll(name)) url.searchParams.append(name, value);
    return url;
  }
  history.replaceState(history.state, "", withTicks(location.href));
  for (const link of form.querySelectorAll(".pager a[href]")) link.href = withTicks(link.href);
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

// A menu's panel ends where its button ends. Where it has no room there, it slides until all of it is on the page.
function placePanel(panel) {
  const margin = 8;
  panel.style.right = "";
  const { left, right } = panel.getBoundingClientRect();
  const leftmost = (panel.closest("main")?.getBoundingClientRect().left ?? 0) + margin;
  const wanted = left < leftmost ? panel.parentElement.getBoundingClientRect().left - left : 0;
  panel.style.right = `${-Math.min(wanted, document.documentElement.clientWidth - margin - right)}px`;
}

const panelSizes = new ResizeObserver((changes) => changes.forEach(({ target }) => placePanel(target)));
on("toggle", "details.menu[open]", (menu) => {
  const panel = menu.querySelector(".menu-panel");
  placePanel(panel);
  panelSizes.observe(panel);
  panel.scrollIntoView({ block: "nearest" });
});
addEventListener("resize", () => document.querySelectorAll(".menu[open] > .menu-panel").forEach(placePanel));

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

// A page that reloads by itself shows its messages again, since they may not have been read yet.
const messages = document.getElementById("messages");
const keepMessages = () => handOver.give("messages", messages?.innerHTML ?? "");
messages?.insertAdjacentHTML("afterbegin", handOver.take("messages") ?? "");

// The server asks for a reload when work that the page waits for is done, or when the login has ended.
// Where that would undo what was typed or ticked, the page stays and says so.
let isTouched = false;
on("input", "main", () => { isTouched = true; });
on("click", "[data-reload]", () => location.reload());
document.addEventListener("htmx:beforeOnLoad", (event) => {
  const { xhr, elt, requestConfig } = event.detail;
  if (event.defaultPrevented || !xhr.getResponseHeader("HX-Refresh")) return;
  const isAnswerToUser = requestConfig.verb !== "get" && xhr.status !== 401;
  if (isAnswerToUser || !(isTouched || document.querySelector("main details.menu[open]"))) return keepMessages();
  event.preventDefault();
  if (xhr.status === 401) toast("You are logged out, so nothing more is saved. Copy what you typed, then reload the page.");
  else elt.replaceWith(document.getElementById("reload-offer").content.cloneNode(true));
});

document.addEventListener("htmx:sendError", () => toast("Social Miner does not answer. Is it still running?"));
