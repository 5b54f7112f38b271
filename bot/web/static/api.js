"use strict";

/** POST to the server. Rejects with an Error whose message is fit to show. */
async function post(path, body) {
  let response;
  try {
    response = await fetch(`/api/${path}`, { method: "POST", body });
  } catch {
    throw new Error("The server does not answer. Is `fourcast serve` still running?");
  }
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(`That did not work: ${answer.error ?? response.statusText}.`);
  return answer;
}

/** Asks one question at a time. A newer one replaces any that waits, and mutes any under way. */
class LatestQuestion {
  constructor(onError) {
    this.onError = onError;
    this.queue = Promise.resolve();
    this.latest = null;
  }

  /** The answer comes no sooner than `pauseMs` from now. */
  ask(path, body, onAnswer, pauseMs = 0) {
    const ticket = (this.latest = {});
    const pause = new Promise((resolve) => setTimeout(resolve, pauseMs));
    this.queue = this.queue.then(async () => {
      if (this.latest !== ticket) return;
      try {
        const answer = await post(path, body);
        pause.then(() => this.latest === ticket && onAnswer(answer));
      } catch (error) {
        if (this.latest === ticket) this.onError(error.message);
      }
    });
  }

  cancel() {
    this.latest = null;
  }
}
