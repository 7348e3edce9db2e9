// Hides each figure's result until it is asked for.

import { byId } from "./elements.js";
import { figures } from "./figures.js";
import { current } from "./navigation.js";

const hideSwitch = byId("hide", HTMLButtonElement);

export function toggleHiding() {
  const hides = hideSwitch.ariaChecked !== "true";
  hideSwitch.ariaChecked = String(hides);
  for (const { section } of figures) section.classList.toggle("covered", hides);
}

/** Shows the current figure's result, and says whether it was hidden. */
export function reveal() {
  if (!current.section.matches(".covered") || !current.section.querySelector(".result")) return false;
  current.section.classList.remove("covered");
  byId("announcement", HTMLElement).textContent = current.section.querySelector("p.result")?.textContent ?? "";
  return true;
}
