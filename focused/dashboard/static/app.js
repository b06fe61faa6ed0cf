// What every page does: keep its live parts fresh, send forms to the API, and show times as the reader's own.

const LEAST_PAUSE = 1500;
const served = new Map(); // each part's HTML as the server last sent it
let toastTimer;

export function toast(message) {
  const box = document.getElementById("toast");
  box.textContent = message;
  box.className = "shown";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.className = ""), 4000);
}

export async function post(address, values) {
  const body = JSON.stringify(values);
  const headers = { "content-type": "application/json" };
  // With keepalive, a label still arrives when the reader leaves the page at once. Browsers allow it small bodies only.
  const response = await fetch(address, { method: "POST", headers, body, keepalive: body.length < 4000 }).catch(() => {
    throw new Error(document.body.dataset.offline);
  });
  const answer = await response.json().catch(() => ({ detail: response.statusText }));
  if (!response.ok) throw new Error(answer.detail[0].toUpperCase() + answer.detail.slice(1));
  return answer;
}

export async function renew(selector = "[data-live]") {
  const response = await fetch(location.href);
  if (!response.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of document.querySelectorAll(selector)) {
    const html = fresh.getElementById(part.id)?.innerHTML;
    const isTyping = part.contains(document.activeElement) && document.activeElement.matches("input");
    const isSelected = !getSelection().isCollapsed && getSelection().containsNode(part, true);
    if (html === undefined || html === served.get(part.id) || isTyping || isSelected) continue;
    served.set(part.id, html);
    part.replaceChildren(...fresh.getElementById(part.id).childNodes);
  }
  localiseTimes();
}

async function keepFresh() {
  const started = performance.now();
  if (!document.hidden) await renew().catch(() => toast(document.body.dataset.offline));
  // A large store answers slowly, and is then asked less often.
  setTimeout(keepFresh, Math.max(LEAST_PAUSE, 10 * (performance.now() - started)));
}

function localiseTimes() {
  const format = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
  for (const time of document.querySelectorAll("time")) time.textContent = format.format(new Date(time.dateTime));
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  const values = Object.fromEntries([...new FormData(form, event.submitter)].filter(([, value]) => value.trim()));
  const button = form.querySelector("button");
  button.disabled = true;
  try {
    const answer = await post(form.action, values);
    if (form.dataset.then === "open") {
      const topic = answer.topics.length > 1 ? `?topic=${encodeURIComponent(answer.topic)}` : "";
      location.assign(`/crawls/${encodeURIComponent(answer.name)}${topic}`);
    } else if (form.dataset.then === "reload") {
      location.reload();
    } else {
      form.reset();
      toast(form.dataset.done);
      await renew();
    }
  } catch (error) {
    const place = form.querySelector("[data-error]");
    if (place) Object.assign(place, { textContent: error.message, hidden: false });
    else toast(error.message);
  } finally {
    button.disabled = false;
  }
});

for (const part of document.querySelectorAll("[data-live]")) served.set(part.id, part.innerHTML);
if (served.size) setTimeout(keepFresh, LEAST_PAUSE);
localiseTimes();
