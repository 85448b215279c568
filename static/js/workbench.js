// The bulk bar, the message of links, and the query editor. `on` comes from app.js.

function showTicked() {
  const form = document.getElementById("bulk");
  if (!form) return;
  const ticked = document.querySelectorAll("[name=ids][form=bulk]:checked").length;
  const label = form.querySelector("[data-ticked]");
  label.dataset.idle ??= label.textContent;
  label.textContent = ticked ? `${ticked} ticked` : label.dataset.idle;
  form.querySelector("[data-when-ticked]").hidden = !ticked;
  if (!ticked && form.elements.everything) form.elements.everything.checked = false;
  const chosen = form.elements.everything?.checked ? Number(form.elements.everything.dataset.count) : ticked;
  for (const button of form.querySelectorAll("[data-ask-for-many]")) {
    const question = button.dataset.askForMany.replace("{}", `${chosen.toLocaleString("en")} articles`);
    if (chosen > 1) button.dataset.confirm = question;
    else delete button.dataset.confirm;
  }
}

document.addEventListener("change", showTicked);
addEventListener("pageshow", showTicked);

// A draft typed before the scripts had loaded, or put back by the browser, has no preview yet.
addEventListener("pageshow", () => {
  const isChanged = (field) => (field.type === "checkbox" ? field.checked !== field.defaultChecked : field.value !== field.defaultValue);
  [...document.querySelectorAll("#editor :is(textarea, input)")].find(isChanged)?.dispatchEvent(new Event("input", { bubbles: true }));
});

// Enter would press the form's first button, which is another action.
on("keydown", "[data-enter]", (field, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  field.form.querySelector(`button[value="${field.dataset.enter}"]`).click();
});

function followMessage() {
  for (const control of document.querySelectorAll("[data-follows]")) {
    const text = document.getElementById(control.dataset.follows).value.trim();
    if (control.href) control.href = `mailto:?subject=${encodeURIComponent(control.dataset.subject)}&body=${encodeURIComponent(text)}`;
    else control.dataset.copy = text;
  }
}

document.addEventListener("input", followMessage);
followMessage();
