// Keeping a page's live parts fresh. They are patched in place, so that the focus and what is typed stay.

import { toast } from "./api.js";

const LEAST_PAUSE = 1500;
let lastDuration = 0;
let asked = 0;
const shown = new Map(); // by part: a later answer may overtake an earlier one, and yet leave a part as it is

export function localiseTimes(root) {
  const format = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
  for (const time of root.querySelectorAll("time")) time.textContent = format.format(new Date(time.dateTime));
}

function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  // What the reader is answering, or has been told of a mistake, is theirs.
  if (old.matches("[aria-busy], form:has(.mistake)")) return;
  for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const rest = [...old.childNodes];
  const pairs = [...fresh.childNodes].map((node) => {
    const at = rest.findIndex((each) => each.nodeName === node.nodeName && each.id === node.id);
    return [at < 0 ? null : rest.splice(at, 1)[0], node];
  });
  for (const node of rest) node.remove();
  pairs.forEach(([kept, node], at) => {
    if (kept) patch(kept, node);
    if (old.childNodes[at] !== (kept ?? node)) old.insertBefore(kept ?? node, old.childNodes[at] ?? null);
  });
}

export async function renew(selector = "[data-live]", isAsked = true) {
  const turn = ++asked;
  const response = await fetch(location.href);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok) return;
  localiseTimes(fresh);
  const focused = document.activeElement;
  for (const part of document.querySelectorAll(selector)) {
    const isSelected = !getSelection().isCollapsed && getSelection().containsNode(part, true);
    // Rows must not move under a pointer that is about to answer one.
    const isAimedAt = !isAsked && part.matches("[data-still]:has(.answers:hover, :focus-visible)");
    const now = fresh.getElementById(part.id);
    if (!now || isSelected || isAimedAt || turn < shown.get(part.id)) continue;
    shown.set(part.id, turn);
    patch(part, now);
  }
  if (focused !== document.activeElement && focused?.isConnected) focused.focus({ preventScroll: true });
}

export async function keepFresh() {
  await new Promise((resume) => setTimeout(resume, LEAST_PAUSE));
  for (;;) {
    const started = performance.now();
    if (!document.hidden) await renew("[data-live]", false).catch(() => toast(document.body.dataset.offline));
    // A store that keeps answering slowly is asked less often. One slow answer changes nothing.
    const duration = performance.now() - started;
    const pause = Math.max(LEAST_PAUSE, 4 * Math.min(duration, lastDuration));
    lastDuration = duration;
    await new Promise((resume) => setTimeout(resume, pause));
  }
}
