// Dark mode, full screen, a phone's larger view, and paper.

import { byId, root } from "./elements.js";
import { figures } from "./figures.js";
import { refreshCurrent } from "./navigation.js";

const darkSwitch = byId("dark", HTMLButtonElement);

/** @param {boolean} [isDark] By default, the opposite of what it is. */
export function setDark(isDark) {
  darkSwitch.ariaChecked = String(root.classList.toggle("dark", isDark));
}

export function toggleFullScreen() {
  if (document.fullscreenElement) void document.exitFullscreen();
  else if (document.fullscreenEnabled) void root.requestFullscreen();
}

export function startDisplay() {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  setDark(prefersDark.matches);
  // Paper counts as light, which must not undo the reader's choice.
  let isPrinting = false;
  let preferred = prefersDark.matches;
  prefersDark.addEventListener("change", ({ matches }) => {
    if (!isPrinting && matches !== preferred) setDark((preferred = matches));
  });
  darkSwitch.addEventListener("click", () => setDark());

  const fullScreen = byId("full-screen", HTMLButtonElement);
  fullScreen.hidden = !document.fullscreenEnabled;
  fullScreen.addEventListener("click", toggleFullScreen);

  const enlarge = byId("enlarge", HTMLButtonElement);
  enlarge.addEventListener("click", () => (enlarge.ariaPressed = String(root.classList.toggle("enlarged"))));
  visualViewport?.addEventListener("resize", () =>
    root.classList.toggle("zoomed", (visualViewport?.scale ?? 1) > 1.05),
  );

  addEventListener("beforeprint", () => {
    isPrinting = true;
    for (const figure of figures) {
      figure.refresh();
      figure.crop(false);
    }
  });
  addEventListener("afterprint", () => {
    isPrinting = false;
    refreshCurrent();
  });
}
