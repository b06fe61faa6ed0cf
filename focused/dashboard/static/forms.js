// Sending forms to the API. A mistake is answered at its field, and nothing typed is lost.

import { ask, toast } from "./api.js";
import { renew } from "./live.js";

const KEPT = `typed ${location.pathname}`;
const controls = () => [...document.querySelectorAll("main :is(input, textarea):not([type=hidden], [type=password])")];

// What to do with an answer, by the form's data-then.
export const sequels = {
  open(answer) {
    const topic = answer.topics.length > 1 ? `?topic=${encodeURIComponent(answer.topic)}` : "";
    location.assign(`/crawls/${encodeURIComponent(answer.name)}${topic}`);
  },
  home: () => location.assign("/"),
  async stay(answer, form) {
    if (answer.note) throw Object.assign(new Error(answer.note), { field: form.elements[0].name });
    if (!("whole" in form.dataset)) form.reset();
    form.removeAttribute("aria-busy");
    await renew();
    const pending = answer.applied === false ? ` · ${document.body.dataset.pending}` : "";
    if (form.dataset.done) toast(form.dataset.done + pending);
  },
};

// A form that is sent whole gives an empty field its default again.
function valuesOf(form, submitter) {
  const values = {};
  for (const { name, type, value, checked } of [...form.querySelectorAll("input, textarea"), submitter ?? {}]) {
    if (!name || (type === "radio" && !checked)) continue;
    if (type !== "checkbox") values[name] = value.trim() || null;
    else values[name] = value === "on" ? checked : [...(values[name] ?? []), ...(checked ? [value] : [])];
  }
  return "whole" in form.dataset ? values : Object.fromEntries(Object.entries(values).filter(([, each]) => each));
}

function forgive(form) {
  for (const note of form.querySelectorAll(".mistake")) note.remove();
  for (const field of form.querySelectorAll("[aria-invalid]")) {
    field.removeAttribute("aria-invalid");
    field.removeAttribute("aria-describedby");
  }
}

function point(form, error) {
  const field = [...form.querySelectorAll("input:not([type=hidden]), textarea")].find(({ name }) => name === error.field);
  if (!field && !form.matches(".fields")) return toast(error.message);
  const label = field?.closest("label");
  const name = [...(label?.childNodes ?? [])].find((node) => node.nodeType === Node.TEXT_NODE)?.nodeValue.trim();
  const colon = document.documentElement.lang === "en" ? ": " : "：";
  const note = Object.assign(document.createElement("p"), { className: "mistake", role: "alert", tabIndex: -1 });
  note.id = `mistake-${error.field ?? "form"}`;
  note.textContent = name ? name + colon + error.message : error.message;
  if (label && form.matches(".fields")) label.append(note);
  else form.append(note);
  field?.setAttribute("aria-invalid", "true");
  field?.setAttribute("aria-describedby", note.id);
  field?.closest("details")?.setAttribute("open", "");
  (field ?? note).focus({ preventScroll: true });
  note.scrollIntoView({ block: "center" });
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  if (form.hasAttribute("aria-busy") || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  const values = valuesOf(form, event.submitter);
  forgive(form);
  form.setAttribute("aria-busy", "true");
  try {
    if (form.dataset.question && !confirm((await ask(form.dataset.question, values)).question)) return;
    await sequels[form.dataset.then ?? "stay"](await ask(form.action, values), form);
  } catch (error) {
    point(form, error);
  } finally {
    form.removeAttribute("aria-busy");
  }
});

document.addEventListener("input", ({ target }) => target.hasAttribute("aria-invalid") && forgive(target.form));

// The other language is another page.
document.querySelector("[data-keep]").addEventListener("click", () => {
  const typed = controls().map(({ value, checked }) => ({ value, checked }));
  sessionStorage.setItem(KEPT, JSON.stringify({ typed, isOpen: document.querySelector("main details")?.open }));
});
const kept = JSON.parse(sessionStorage.getItem(KEPT));
sessionStorage.removeItem(KEPT);
if (kept?.typed.length === controls().length) controls().forEach((each, at) => Object.assign(each, kept.typed[at]));
if (kept?.isOpen) document.querySelector("main details").open = true;
