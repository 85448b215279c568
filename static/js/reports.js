// Ordering a layout's sections, and fetching a report as soon as its job is done.

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-move]");
  const row = button?.closest("li");
  // The neighbour moves, so the button keeps the focus.
  if (button?.dataset.move === "up" && row.previousElementSibling) row.after(row.previousElementSibling);
  if (button?.dataset.move === "down" && row.nextElementSibling) row.before(row.nextElementSibling);
});

// forms.js puts a refused layout's values back, but knows nothing of their order.
const sections = document.querySelector(".report-sections");
const orderSent = handOver.take("section order");
if (sections?.closest("form").querySelector(".refusal")) {
  for (const key of orderSent ?? []) sections.append(sections.querySelector(`[value=${key}]`).closest("li"));
}
sections?.closest("form").addEventListener("submit", () => {
  handOver.give("section order", [...sections.querySelectorAll("input")].map((box) => box.value));
});

function startDownload() {
  const link = document.querySelector("[data-start-download]");
  link?.removeAttribute("data-start-download");
  link?.click();
}

document.addEventListener("htmx:afterSettle", startDownload);
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") startDownload();
