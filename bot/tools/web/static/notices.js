"use strict";

// Both kinds of notice float over the page, so that nothing moves.

const HINT_MS = 2500;
let hintTimer = null;

/** Show `message` until the state changes. With `retry`, offer a button that calls it. */
function showError(message, retry = null) {
  byId("error-text").textContent = message;
  byId("error").hidden = false;
  byId("retry").hidden = !retry;
  byId("retry").onclick = () => {
    clearNotices();
    retry();
  };
}

/** Show `message` for a moment. */
function showHint(message, ms = HINT_MS) {
  clearTimeout(hintTimer);
  byId("hint").textContent = message;
  if (message && ms < Infinity) hintTimer = setTimeout(showHint, ms, "");
}

function clearNotices() {
  byId("error").hidden = true;
  showHint("");
}

byId("dismiss").addEventListener("click", clearNotices);
