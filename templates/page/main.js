// The page holds this module with its imports written in, so no two modules may use the same top-level name.

import { stageValues } from "./cells.js";
import { startControls } from "./controls.js";
import { startDisplay } from "./display.js";
import { startEditing } from "./editing.js";
import { startNavigation } from "./navigation.js";
import { focusPin, startPinning } from "./pinning.js";
import { startPlayer } from "./player.js";

startDisplay();
startPinning();
startEditing(focusPin);
startPlayer();
startControls();
startNavigation();
Object.assign(window, { sheetw2v: { values: stageValues } }); // for the browser's console
