"use strict";

const GRACE_SECONDS = 5;
const READING_BYTES_A_SECOND = 1e6;

/** POST to the server. Rejects with an Error whose message is fit to show. */
async function post(path, body, signal) {
  const { searchSeconds, reviewSeconds } = GIVEN.limits;
  // A request may wait as long as a search takes for its turn.
  const work = searchSeconds + (path.startsWith("review") ? reviewSeconds : searchSeconds);
  const seconds = Math.ceil(work + GRACE_SECONDS + (body.size ?? 0) / READING_BYTES_A_SECOND);
  const timeout = AbortSignal.timeout(seconds * 1000);
  let response, text;
  try {
    response = await fetch(`/api/${path}`, { method: "POST", body, signal: AbortSignal.any([signal, timeout]) });
    text = await response.text();
  } catch {
    throw new Error(timeout.aborted
      ? `The server gave no answer in ${seconds} s.`
      : "The server does not answer. Is “fourcast serve” still running?");
  }
  const answer = response.headers.get("Content-Type") === "application/json" ? JSON.parse(text) : null;
  if (!response.ok || !answer) throw new Error(`That did not work: ${answer?.error ?? response.statusText}.`);
  return answer;
}

/** Runs one task at a time. A newer one aborts the last, whose search the server then stops. */
class LatestTask {
  /** `work(signal)` gives a promise. Only the latest task's end is reported. */
  run(work, onAnswer, onError) {
    this.cancel();
    const { signal } = (this.controller = new AbortController());
    work(signal).then((answer) => signal.aborted || onAnswer(answer), (error) => signal.aborted || onError(error.message));
  }

  cancel() {
    this.controller?.abort();
  }
}

/** Fetches every column's score, and remembers them, so that going back and forth is instant. */
class Analyst extends LatestTask {
  known = new Map();

  analyse(game, onAnswer, onError) {
    const question = JSON.stringify(gameInWords(game));
    this.cancel();
    if (this.known.has(question)) return onAnswer(this.known.get(question));
    this.run((signal) => post("analysis", question, signal), (answer) => {
      this.known.set(question, answer);
      onAnswer(answer);
    }, onError);
  }
}
