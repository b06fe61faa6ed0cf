// Yes and no, by click or by key. A click on the answer that stands takes it back.

import { ask, toast } from "./api.js";
import { renew } from "./live.js";

const cards = [...document.querySelectorAll(".review > li")];
const more = document.getElementById("more");
const sending = new Map(); // a page's URL: its last request
let current = 0; // past the last card when all are answered

function moveTo(index, isFocused = false) {
  current = index;
  cards.forEach((card, at) => card.setAttribute("aria-current", at === current));
  history.replaceState({ card: cards[current]?.id }, ""); // for the way back from reading it
  if (isFocused) return;
  (cards[current] ?? more).focus({ preventScroll: true });
  (cards[current] ?? more).scrollIntoView({ block: "nearest" });
}

function press(group, value) {
  for (const button of group.children) button.setAttribute("aria-pressed", button.value === value);
}

function answer(group, value) {
  const { url, labels } = group.dataset;
  const before = group.querySelector('[aria-pressed="true"]')?.value;
  press(group, value);
  group.setAttribute("aria-busy", "true");
  // One page's answers go in turn, so that a correction is the last word.
  const request = Promise.resolve(sending.get(url))
    .then(() => ask(labels, { url, relevant: value && value === "yes" }))
    .catch((error) => {
      press(group, before);
      toast(error.message);
    })
    .then(() => {
      if (sending.get(url) !== request) return;
      group.removeAttribute("aria-busy");
      if (document.querySelector("[data-renewed], [data-live]")) renew("[data-renewed], [data-live]");
    });
  sending.set(url, request);
  if (cards.length) moveTo(cards.indexOf(group.closest("li")) + 1);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest(".answers button");
  if (button) answer(button.parentElement, button.ariaPressed === "true" ? null : button.value);
});

cards.forEach((card, at) => card.addEventListener("focusin", () => moveTo(at, true)));
const left = cards.findIndex((card) => card.id === history.state?.card);
if (left > 0) moveTo(left);

more?.addEventListener("click", async (event) => {
  event.preventDefault();
  document.querySelector(".review").inert = true;
  more.setAttribute("aria-busy", "true");
  more.textContent = more.dataset.waiting;
  await Promise.all(sending.values());
  history.replaceState(null, "");
  location.assign(more.href);
});

document.addEventListener("keydown", (event) => {
  const isTyping = event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea");
  if (isTyping || more?.hasAttribute("aria-busy")) return;
  const key = event.key.toLowerCase();
  const group = (cards.length ? cards[current] : document.querySelector(".asking"))?.querySelector(".answers");
  if ((key === "y" || key === "n") && group && !event.repeat) answer(group, key === "y" ? "yes" : "no");
  else if ((key === "j" || key === "k") && cards.length) {
    moveTo(Math.max(0, Math.min(current + (key === "j" ? 1 : -1), cards.length - 1)));
  }
});
