// What every page does.

import "./forms.js";
import { keepFresh, localiseTimes } from "./live.js";

localiseTimes(document);
for (const zone of document.getElementsByName("zone")) zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
document.querySelector('.tabs [aria-current="page"]')?.scrollIntoView({ block: "nearest", inline: "nearest" });
if (document.querySelector("[data-live]")) keepFresh();
