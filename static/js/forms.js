// A refused form keeps what was typed and shows why beside the field. `on`, `toast` and `handOver` come from app.js.

// Passwords are never written down, and a browser lets no script choose a file.
const isTyped = (field) => field.name && !field.matches("button, fieldset, [type=hidden], [type=password], [type=file]");
const isTick = (field) => field.matches("[type=checkbox], [type=radio]");
const fieldsOf = (form) => [...form.elements].filter((field) => field.name && field.name !== "csrfmiddlewaretoken");

// What a form is known by when its page is drawn again. `form.action` would be a field of that name, if there is one.
function describe(form) {
  const fields = fieldsOf(form);
  return {
    target: `${location.pathname} ${form.getAttribute("method")} ${form.getAttribute("action")}`,
    names: [...new Set(fields.map((field) => field.name))].sort().join(),
    hidden: fields.filter((field) => field.type === "hidden").map((field) => field.value).join(),
  };
}

function findForm(sent) {
  let forms = [...document.forms].filter((form) => describe(form).target === sent.target);
  for (const trait of ["names", "hidden"]) {
    if (forms.length > 1) forms = forms.filter((form) => describe(form)[trait] === sent[trait]);
  }
  return forms[0];
}

function putBack(form, values) {
  const left = [...values];
  for (const field of fieldsOf(form).filter(isTyped)) {
    const isSent = (value) => values.some(([name, sent]) => name === field.name && sent === value);
    if (isTick(field)) {
      field.checked = isSent(field.value);
    } else if (field.type === "select-multiple") {
      for (const option of field.options) option.selected = isSent(option.value);
    } else {
      const position = left.findIndex(([name]) => name === field.name);
      if (position >= 0) field.value = left.splice(position, 1)[0][1];
    }
  }
}

function clearRefusal(form) {
  form.querySelector(".refusal")?.remove();
  for (const field of form.querySelectorAll("[aria-errormessage=refusal]")) {
    for (const name of ["aria-invalid", "aria-errormessage"]) field.removeAttribute(name);
  }
}

// Returns whether the form has a place for it. One that is a lone button has none.
function showRefusal(form, name, sentence) {
  const fields = fieldsOf(form).filter((field) => form.contains(field) && !field.matches("button, [type=hidden]"));
  if (!fields.length) return false;
  const field = fields.find((field) => field.name === name) ?? (fields.length === 1 && !isTick(fields[0]) && fields[0]);
  for (const other of document.forms) clearRefusal(other);
  const note = Object.assign(document.createElement("p"), { id: "refusal", className: "refusal", role: "alert" });
  note.textContent = sentence;

  let place = field ? field.closest("label") ?? field : null;
  while (place && place !== form && place.parentElement.matches(".row, .search-bar, .segments")) place = place.parentElement;
  if (!place || place === form) form.append(note);
  else place.after(note);

  for (let fold = note.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  if (field) {
    field.setAttribute("aria-invalid", "true");
    field.setAttribute("aria-errormessage", note.id);
    field.focus({ preventScroll: true });
  }
  note.scrollIntoView({ block: "nearest" });
  return true;
}

function rememberForm({ defaultPrevented, target: form }) {
  if (defaultPrevented) return;
  const names = new Set(fieldsOf(form).filter(isTyped).map((field) => field.name));
  handOver.give("form", { ...describe(form), values: [...new FormData(form)].filter(([name]) => names.has(name)) });
}

function restoreForm(sent) {
  const message = document.querySelector("#messages > [data-refused-field]");
  const form = (message || sent.metLogin) && findForm(sent);
  if (!form) return;
  putBack(form, sent.values);
  isTouched = true;
  const sentence = message?.textContent.trim() ?? "You had been logged out, so this was not sent. Send it again.";
  if (showRefusal(form, message?.dataset.refusedField, sentence)) message?.remove();
}

{
  const sent = handOver.take("form");
  if (document.querySelector(".solo [autocomplete=current-password]")) {
    // The login page passes the form on to the page that it leads back to.
    if (sent) handOver.give("form", { ...sent, metLogin: true });
  } else {
    document.addEventListener("submit", rememberForm);
    if (sent) restoreForm(sent);
  }
}

on("htmx:beforeRequest", "form", (form, { detail }) => detail.requestConfig.verb === "post" && clearRefusal(form));

document.addEventListener("htmx:responseError", ({ detail: { xhr, elt } }) => {
  const isExplained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  const sentence = isExplained ? xhr.responseText : `That did not work (error ${xhr.status}).`;
  const [form, name] = [elt.closest("form"), xhr.getResponseHeader("X-Refused-Field")];
  if (!(form && name && showRefusal(form, name, sentence))) toast(sentence);
});
