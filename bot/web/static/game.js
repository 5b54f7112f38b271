"use strict";

const [WIDTH, HEIGHT] = [7, 6];
const EMPTY = new Position(Array.from({ length: WIDTH }, () => []), HEIGHT);
const byId = (id) => document.getElementById(id);

/** The playing screen. `onChange` is called after each change to the moves. */
class Game {
  constructor(sounds, onChange, onError) {
    this.sounds = sounds;
    this.onChange = onChange;
    this.view = new BoardView(WIDTH, HEIGHT, (column) => this.playByHand(column));
    this.bot = new LatestQuestion(onError);
    this.analyst = new LatestQuestion(onError);
    this.analysis = new Switch(byId("analysis"), false, () => this.analyse());
    byId("table").append(this.view.root);
    byId("undo").addEventListener("click", () => this.undo());
    byId("new-game").addEventListener("click", () => this.setMoves([]));
  }

  /** `opponent` is a level or "friend"; `seat` is the person's, 1 or 2. */
  open(opponent, seat, moves) {
    Object.assign(this, { opponent, seat, moves, announced: "" });
    for (const player of [1, 2]) byId(`seat-${player}`).querySelector("b").textContent = this.name(player);
    this.refresh();
  }

  close() {
    this.bot.cancel();
    this.analyst.cancel();
  }

  get moveString() {
    return this.moves.map((column) => column + 1).join("");
  }

  isPerson(player) {
    return this.opponent === "friend" || player === this.seat;
  }

  name(player) {
    if (this.opponent === "friend") return COLOURS[player];
    return player === this.seat ? "You" : this.opponent[0].toUpperCase() + this.opponent.slice(1);
  }

  playByHand(column) {
    if (this.isPerson(this.position.turn) && this.position.canPlay(column)) this.play(column);
  }

  play(column) {
    const player = this.position.turn;
    // A screen reader may not have read out the person's move before the bot answers it.
    const before = this.isPerson(player) ? "" : this.announced;
    const landsInMs = this.setMoves([...this.moves, column], `${before}${this.name(player)} played column ${column + 1}. `);
    const { isOver, winner } = this.position;
    this.sounds.play("drop", landsInMs);
    if (isOver) this.sounds.play(!winner ? "draw" : this.isPerson(winner) ? "win" : "loss", landsInMs + 300);
  }

  /** The index of the last move that a person made, or -1. */
  get lastMoveByHand() {
    return this.moves.findLastIndex((_, index) => this.isPerson(1 + (index % 2)));
  }

  undo() {
    this.setMoves(this.moves.slice(0, this.lastMoveByHand));
  }

  /** `announced` tells of a move just played. Returns the ms until its disc lands. */
  setMoves(moves, announced = "") {
    Object.assign(this, { moves, announced });
    this.onChange();
    return this.refresh(announced !== "");
  }

  refresh(drop = false) {
    const position = (this.position = EMPTY.through(this.moves).at(-1));
    const botToMove = !position.isOver && !this.isPerson(position.turn);
    const landsInMs = this.view.show(position, { drop });
    this.view.setPlayable(!botToMove);
    this.showStatus(botToMove);
    this.bot.cancel();
    if (botToMove) {
      const question = JSON.stringify({ moves: this.moveString, level: this.opponent });
      this.bot.ask("move", question, ({ column }) => this.play(column), landsInMs && landsInMs + 250);
    }
    this.analyse();
    return landsInMs;
  }

  showStatus(botToMove) {
    const { turn, winner, isOver } = this.position;
    let status = this.opponent === "friend" ? `${COLOURS[turn]} to move` : "Your move";
    if (botToMove) status = "Thinking…";
    if (isOver) status = "A draw";
    if (winner) status = this.name(winner) === "You" ? "You win!" : `${this.name(winner)} wins!`;
    byId("status").textContent = status;
    byId("announcement").textContent = this.announced + status;
    byId("game").classList.toggle("thinking", botToMove);
    for (const player of [1, 2]) {
      byId(`seat-${player}`).classList.toggle("active", player === (isOver ? winner : turn));
    }
    byId("undo").disabled = this.lastMoveByHand < 0;
    byId("review-game").disabled = this.moves.length === 0;
    byId("review-game").classList.toggle("primary", isOver);
  }

  analyse() {
    this.analyst.cancel();
    byId("game").classList.toggle("analysing", this.analysis.isOn);
    if (!this.analysis.isOn) return this.view.hideScores();
    this.view.showPendingScores();
    // The bot's turn is brief, and it needs the processor.
    if (this.position.isOver || !this.isPerson(this.position.turn)) return;
    const question = JSON.stringify({ moves: this.moveString });
    this.analyst.ask("analysis", question, ({ scores, best }) => this.view.showScores(scores, best));
  }
}
