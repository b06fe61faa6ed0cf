// Yes and no, by click or by key, on the review list and on a single page.

import { post, renew, toast } from "./app.js";

const groups = [...document.querySelectorAll(".answers")];
const cards = [...document.querySelectorAll(".review > li")];
const sending = groups.map(() => Promise.resolve());
let current = 0;

function moveTo(index) {
  current = Math.max(0, Math.min(index, groups.length - 1));
  cards.forEach((card, at) => card.setAttribute("aria-current", at === current));
  cards[current]?.focus({ preventScroll: true });
  cards[current]?.scrollIntoView({ block: "nearest" });
}

function press(group, value) {
  for (const button of group.children) button.setAttribute("aria-pressed", button.value === value);
}

function answer(index, value) {
  const group = groups[index];
  press(group, value);
  // One page's answers go in turn, so that a correction is the last word.
  sending[index] = sending[index]
    .then(() => post(group.dataset.labels, { url: group.dataset.url, relevant: value === "yes" }))
    .then(() => cards.length || renew("[data-renewed]"))
    .catch((error) => {
      press(group, null);
      toast(error.message);
    });
  moveTo(index + 1);
  if (cards.length && index === cards.length - 1) document.getElementById("more").focus();
}

groups.forEach((group, index) => {
  for (const button of group.children) button.addEventListener("click", () => answer(index, button.value));
});

document.getElementById("more")?.addEventListener("click", async (event) => {
  event.preventDefault();
  await Promise.all(sending);
  location.assign(event.target.href);
});

document.addEventListener("keydown", (event) => {
  if (!groups.length || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea")) return;
  const key = event.key.toLowerCase();
  if (key === "y" || key === "n") event.repeat || answer(current, key === "y" ? "yes" : "no");
  else if (key === "j" || key === "k") moveTo(current + (key === "j" ? 1 : -1));
});
