// An export shows how far it is, and then downloads.

import { ask } from "./api.js";
import { sequels } from "./forms.js";

sequels.download = async (job, form) => {
  const box = document.getElementById("progress");
  const [bar, line] = box.children;
  const address = `${form.action}/${job.id}`;
  box.hidden = false;
  try {
    for (; !job.is_ready; job = await ask(address)) {
      if (job.total === null) bar.removeAttribute("value");
      else Object.assign(bar, { max: job.total || 1, value: job.written });
      line.textContent = job.total === null ? form.dataset.learning : `${job.written} / ${job.total}`;
      await new Promise((resume) => setTimeout(resume, 250));
    }
  } catch (error) {
    box.hidden = true;
    throw error;
  }
  Object.assign(bar, { max: 1, value: 1 });
  line.textContent = form.dataset.done.replace("{}", job.written.toLocaleString());
  location.assign(`${address}/file`);
};
