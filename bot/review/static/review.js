"use strict";

const GRADE_MARKS = {
  "best": "★", "keeps the result": "✓", "gives away a draw": "?", "gives away a win": "??", "not proven": "~",
};

/** A reviewed game to step through. Each step shows a position and the move played from it. */
class ReviewView {
  constructor(review) {
    this.review = review;
    this.positions = Position.fromGrid(review.start).through(review.moves.map((move) => move.column));
    this.decidingStep = review.moves.findIndex((move) => move.number === review.deciding_move);
    this.board = new BoardView(review.width, review.height);
    this.chart = new ScoreChart(review, this.positions, (step) => this.go(step));
    this.comment = element("div", { class: "comment panel", "aria-live": "polite" });
    this.moveButtons = review.moves.map((move, step) => this.moveButton(move, step));
    this.root = element("div", { class: "review" }, this.header(), this.stage(), this.findings());
    this.root.style.setProperty("--shape", (review.width + 0.3) / (review.height + 1.3));
    this.keys = new AbortController();
    addEventListener("keydown", (event) => this.onKey(event), { signal: this.keys.signal });
    this.go(this.decidingStep >= 0 ? this.decidingStep : review.moves.length);
  }

  close() {
    this.keys.abort();
    this.root.remove();
  }

  header() {
    const { players, source, problem } = this.review;
    const name = (player) => element("span", { class: "name" }, token(player), ` ${players[player - 1].name}`);
    const header = element("header", {},
      element("h1", {}, name(1), element("span", { class: "muted" }, " against "), name(2)),
      element("p", { class: "muted" }, source));
    if (problem) {
      header.append(element("p", { class: "warning" }, `Reviewed up to where the record turns impossible, at ${problem}.`));
    }
    return header;
  }

  stage() {
    const button = (name, symbol, click) => element("button", { class: "button", "aria-label": name, click }, symbol);
    return element("section", { class: "stage" }, this.board.root,
      element("div", { class: "stepper" },
        button("First position", "|◂", () => this.go(0)),
        button("Previous move", "◂", () => this.stepBy(-1)),
        button("Next move", "▸", () => this.stepBy(1)),
        button("Last position", "▸|", () => this.go(Infinity))),
      this.comment);
  }

  findings() {
    const { ending, decision, line, exact, players } = this.review;
    const panel = (title, ...children) => element("section", { class: "panel" }, element("h3", {}, title), ...children);
    const verdict = panel("Verdict", element("p", { class: "ending name" }, ending), element("p", { class: "name" }, decision));
    if (line.length) {
      verdict.append(element("div", { class: "row" },
        element("button", { class: "button", click: () => this.reveal(this.decidingStep) }, "Show that move"),
        element("button", { class: "button primary", id: "show-line", click: () => this.goInLine(1) }, "Show the line that holds")));
    }
    const score = panel("Score", this.chart.root);
    if (!exact) {
      score.append(element("p", { class: "muted" }, "Not everything was proven in time. Hollow bars rest on bounds or estimates."));
    }
    const legend = Object.entries(GRADE_MARKS).map(([grade, mark]) => element("span", {}, `${mark} ${grade}`));
    return element("div", { class: "findings" }, verdict, score,
      element("div", { class: "players" }, ...players.map((player, index) => playerCard(player, index + 1))),
      panel("Moves", element("div", { class: "moves" }, ...this.moveButtons), element("p", { class: "muted legend" }, ...legend)));
  }

  moveButton(move, step) {
    return element("button", {
      class: isMistake(move) ? "move mistake" : "move",
      "aria-label": `Move ${move.number}, ${COLOURS[move.player]}, column ${move.column + 1}: ${move.grade}`,
      click: () => this.reveal(step),
    }, element("small", {}, String(move.number)), token(move.player), `${move.column + 1}${GRADE_MARKS[move.grade]}`);
  }

  /** Go to a step from far down a phone's page, where the board is out of sight. */
  reveal(step) {
    this.go(step);
    this.board.root.scrollIntoView({ block: "nearest" });
  }

  /** Show a step of the game. */
  go(step) {
    const { moves, final, players, ending } = this.review;
    step = Math.max(0, Math.min(step, moves.length));
    const move = moves[step];
    const drop = this.lineStep === null && step === this.step + 1;
    [this.step, this.lineStep] = [step, null];
    this.board.show(this.positions[step], { drop, chosen: move?.column });
    const { scores, best } = move ?? final ?? { scores: [], best: [] };
    this.board.showScores(scores, best);
    this.chart.select(step);
    this.moveButtons.forEach((button, index) => button.setAttribute("aria-current", index === step));
    if (!move) return this.say(["The end of the record"], ending);
    const notes = [move.given ? " Part of a set opening." : "", move.time_ms === null ? "" : ` Took ${Math.round(move.time_ms)} ms.`];
    const grade = element("span", { class: isMistake(move) ? "grade mistake" : "grade" }, `${GRADE_MARKS[move.grade]} ${move.grade}`);
    this.say([token(move.player), `Move ${move.number}, ${players[move.player - 1].name}`, grade], move.text + notes.join(""));
  }

  /** Show the position after `count` moves of the line that would have held. */
  goInLine(count) {
    const { line } = this.review;
    if (count < 1) return this.go(this.decidingStep);
    if (count > line.length) return;
    const drop = count > (this.lineStep ?? 0);
    this.reveal(this.decidingStep);
    this.lineStep = count;
    this.board.show(this.positions[this.step].through(line.slice(0, count)).at(-1), { drop });
    this.board.showScores([]);
    const columns = line.flatMap((column, index) => [element(index === count - 1 ? "mark" : "span", {}, String(column + 1)), " "]);
    this.say([`The line that holds, ${count} of ${line.length}`], ...columns);
  }

  stepBy(change) {
    if (this.lineStep === null) this.go(this.step + change);
    else this.goInLine(this.lineStep + change);
  }

  say(heading, ...text) {
    this.comment.replaceChildren(element("h2", { class: "row name" }, ...heading), element("p", { class: "name" }, ...text));
  }

  onKey(event) {
    const action = {
      ArrowLeft: () => this.stepBy(-1), ArrowRight: () => this.stepBy(1),
      Home: () => this.go(0), End: () => this.go(Infinity),
    }[event.key];
    if (!action || !isShortcut(event)) return;
    event.preventDefault();
    action();
  }
}

function playerCard({ name, accuracy, grades, time_text: time }, player) {
  const counts = Object.entries(grades).filter(([, count]) => count)
    .map(([grade, count]) => element("li", {}, element("b", {}, String(count)), ` ${grade}`));
  return element("section", { class: "panel player" },
    element("h2", { class: "name" }, token(player), ` ${name}`),
    element("p", {}, element("b", { class: "accuracy" }, accuracy === null ? "–" : `${Math.round(accuracy * 100)}%`), " accuracy"),
    element("ul", { class: "muted" }, ...counts, element("li", {}, `Time: ${time}`)));
}
