"use strict";

/** Draws positions, with an optional label over each column. */
class BoardView {
  /** With `onColumn`, the columns are buttons that call it. */
  constructor(width, height, onColumn = null) {
    const perColumn = (make) => Array.from({ length: width }, (_, column) => make(column));
    this.columns = perColumn((column) => {
      const cells = Array.from({ length: height }, () => element("span", { class: "cell" }));
      return onColumn
        ? element("button", { class: "column", click: () => onColumn(column) }, ...cells)
        : element("div", { class: "column", role: "img" }, ...cells);
    });
    this.board = element("div", { class: "board", role: "group", "aria-label": "Board" }, ...this.columns);
    // A screen reader gets the labels and numbers as part of each column's name.
    this.labels = element("div", { class: "labels", "aria-hidden": true, hidden: "" });
    const numbers = perColumn((column) => element("span", {}, String(column + 1)));
    this.root = element("div", { class: "board-view" }, this.labels, this.board,
      element("div", { class: "numbers", "aria-hidden": true }, ...numbers));
    this.root.style.setProperty("--columns", width);
    this.position = null;
  }

  /** Draw `position`; with `drop`, its last disc falls. Returns the ms until that disc lands. */
  show(position, { drop = false, chosen = null } = {}) {
    this.position = position;
    this.board.dataset.turn = SEATS[position.turn];
    this.board.classList.toggle("won", position.winner !== null);
    this.columns.forEach((node, column) => {
      node.classList.toggle("chosen", column === chosen);
      for (let row = 0; row < position.height; row++) this.drawCell(column, row);
      this.nameColumn(column);
    });
    return drop && position.last !== null ? this.dropLastDisc() : 0;
  }

  /** Let a person play in the open columns, or in none. */
  setPlayable(playable) {
    this.board.classList.toggle("playable", playable);
    this.columns.forEach((node, column) => {
      node.setAttribute("aria-disabled", !(playable && this.position.canPlay(column)));
    });
  }

  /** Label the columns with `scores` (null where there is none), starring those in `best`. */
  showScores(scores, best = []) {
    if (best.length > 1 && best.length === scores.filter(Boolean).length) best = []; // all alike
    this.labels.hidden = false;
    this.labels.replaceChildren(...this.columns.map((_, column) => {
      this.nameColumn(column, scores[column], best.includes(column));
      const label = scores[column] ? scoreLabel(scores[column]) : element("div", { class: "label" });
      label.classList.toggle("best", best.includes(column));
      return label;
    }));
  }

  showPendingScores() {
    this.showScores([]);
    [...this.labels.children].forEach((label, column) => {
      label.classList.toggle("pending", this.position.canPlay(column));
    });
  }

  hideScores() {
    this.showScores([]);
    this.labels.hidden = true;
  }

  cell(column, row) {
    return this.columns[column].children[this.position.height - 1 - row];
  }

  drawCell(column, row) {
    const { stacks, last, winningCells } = this.position;
    const cell = this.cell(column, row);
    const seat = SEATS[stacks[column][row]];
    cell.classList.toggle("landing", row === stacks[column].length && this.position.canPlay(column));
    if (!seat) return cell.replaceChildren();
    // A disc that is already there is kept, since it may still be falling.
    if (!cell.firstChild?.classList.contains(seat)) {
      cell.replaceChildren(element("span", { class: `disc ${seat}` }));
    }
    cell.firstChild.classList.toggle("last", column === last && row === stacks[column].length - 1);
    cell.firstChild.classList.toggle("winning", winningCells.has(String([column, row])));
  }

  nameColumn(column, score = null, isBest = false) {
    const stack = this.position.stacks[column];
    const discs = stack.map((player) => COLOURS[player].toLowerCase()).join(", ");
    const parts = [`Column ${column + 1}`, discs ? `from the bottom: ${discs}` : "empty"];
    if (stack.length === this.position.height) parts.push("full");
    if (score) parts.push(score.text + (isBest ? ", best" : ""));
    this.columns[column].setAttribute("aria-label", parts.join("; "));
  }

  dropLastDisc() {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return 0;
    const { stacks, last, height } = this.position;
    const row = stacks[last].length - 1;
    const fallMs = 135 * Math.sqrt(height - row);
    const bounceMs = 150;
    const duration = fallMs + bounceMs;
    const falling = "cubic-bezier(.33, 0, .67, .33)";
    this.cell(last, row).firstChild.animate([
      { translate: `0 ${-116 * (height - row)}%`, easing: falling },
      { translate: "0 0", offset: fallMs / duration, easing: "ease-out" },
      { translate: "0 -14%", offset: (fallMs + bounceMs / 2) / duration, easing: falling },
      { translate: "0 0" },
    ], duration);
    return fallMs;
  }
}

function scoreLabel({ kind, outcome, moves_to_end: moves, score, text }) {
  let style = "estimate", words = "estimate", figure = (score > 0 ? "+" : "") + score;
  if (kind !== "estimate") {
    [style, words, figure] = { 1: ["win", "wins", "▲"], 0: ["draw", "draws", "="], "-1": ["loss", "loses", "▼"] }[outcome];
    if (moves) [words, figure] = [`${words} in`, String(moves)];
  }
  const title = kind === "exact" ? `${text} (score ${score})` : text;
  return element("div", { class: `label ${style}`, title }, `${words} `, element("b", {}, figure));
}

function token(player) {
  return element("span", { class: `token ${SEATS[player]}`, role: "img", "aria-label": COLOURS[player] });
}
