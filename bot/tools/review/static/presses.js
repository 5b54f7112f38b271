"use strict";

// One press is one move. Half of a double click or tap, or a key held down, is no press.

const DOUBLE_MS = 400;
const DOUBLE_PIXELS = 24;
let lastPress = null;

function isNearLastPress({ clientX, clientY }) {
  return Boolean(lastPress) && Math.hypot(clientX - lastPress.clientX, clientY - lastPress.clientY) < DOUBLE_PIXELS;
}

addEventListener("click", (event) => {
  if (!event.detail) return; // from a key or a script
  const control = event.target.closest("button, a, label");
  // Not every browser counts taps in `detail`.
  const isSecond = isNearLastPress(event) && (event.detail === 2 || event.timeStamp - lastPress.timeStamp < DOUBLE_MS);
  // Two quick presses of one button, such as Next, are meant. One that the first press brought up is not.
  if (isSecond && (event.target.closest(".board-view") || control !== lastPress.control)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    lastPress = { clientX: event.clientX, clientY: event.clientY, timeStamp: event.timeStamp, control };
  }
}, true);

addEventListener("pointermove", (event) => {
  if (event.pointerType === "mouse" && !isNearLastPress(event)) lastPress = null;
});

addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && !event.target.matches("textarea")) event.preventDefault();
}, true);

/** Whether a key press is ours to act on, rather than the browser's, a dialog's or a text box's. */
function isShortcut(event) {
  return !(event.ctrlKey || event.metaKey || event.altKey || event.target.closest("textarea, select, dialog[open]"));
}
