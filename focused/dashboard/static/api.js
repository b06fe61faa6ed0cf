// Asking the API, and telling the reader.

let toastTimer;

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function toast(message) {
  const box = document.getElementById("toast");
  box.textContent = message;
  box.className = "shown";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.className = ""), 4000);
}

// A GET without values. An error has `field` when the mistake is in one.
export async function ask(address, values) {
  const body = JSON.stringify(values);
  const headers = { "content-type": "application/json" };
  // With keepalive, a label still arrives when the reader leaves the page at once. Browsers allow it small bodies only.
  const options = values && { method: "POST", headers, body, keepalive: body.length < 4000 };
  const response = await fetch(address, options).catch(() => {
    throw new Error(document.body.dataset.offline);
  });
  const answer = await response.json().catch(() => ({ detail: response.statusText }));
  if (!response.ok) throw Object.assign(new Error(sentence(answer.problem ?? answer.detail)), { field: answer.field });
  return answer;
}
