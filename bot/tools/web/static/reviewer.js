"use strict";

const REVIEWS_KEPT = 20;

/** The review of a game played here or imported, with the server's scores for what a person tries. */
class ReviewScreen {
  constructor() {
    this.reviewer = new LatestTask();
    this.analyst = new Analyst();
    this.back = element("button", { class: "button", id: "back-to-game", click: () => this.goBack() });
    this.playOn = element("button", {
      class: "button primary", id: "play-on-button", "aria-keyshortcuts": "P", click: () => offerToPlayOn(this.gameUpToSpot),
    }, "Play on");
    byId("retry-review").addEventListener("click", () => this.load());
  }

  show(reviewed) {
    this.reviewed = reviewed;
    const key = urlOf({ ...reviewed, spot: null });
    if (key !== this.key) {
      this.key = key;
      this.load();
    } else if (this.view) {
      this.showSpot();
    }
  }

  hide() {
    if (this.view) this.remember();
    this.key = null;
    this.dropView();
  }

  dropView() {
    this.reviewer.cancel();
    this.analyst.cancel();
    this.view?.root.remove();
    this.view = null;
  }

  /** A review is kept once it is made, since a second one under a time limit might differ. */
  load() {
    this.dropView();
    const others = inThisTab.get("reviews-1") ?? [];
    const kept = new Map(others).get(this.key);
    if (kept) return this.open(kept);
    this.wait("Working through the game…", false);
    this.reviewer.run((signal) => this.fetch(signal), (review) => {
      inThisTab.set("reviews-1", [...others, [this.key, review]].slice(-REVIEWS_KEPT));
      this.open(review);
    }, (message) => this.wait(message, true));
  }

  async fetch(signal) {
    const { record, game, size, opponent, seat } = this.reviewed;
    if (record) return post(`review?game=${game}&size=${sizeInWords(size) ?? ""}`, await records.get(record), signal);
    const review = await post("review?played", JSON.stringify(gameInWords(this.reviewed)), signal);
    if (opponent !== "friend") review.players.forEach((player, index) => (player.name += ` (${index + 1 === seat ? "you" : opponent})`));
    return review;
  }

  wait(message, hasFailed) {
    byId("reviewing").hidden = false;
    byId("reviewing").classList.toggle("thinking", !hasFailed);
    byId("review-status").textContent = message;
    byId("retry-review").hidden = !hasFailed;
    byId("share").hidden = true;
    this.nameWayBack(lastListing?.of === listingKey(this.reviewed) && lastListing.games.length > 1);
    byId("review-exits").prepend(this.back);
  }

  open(review) {
    byId("reviewing").hidden = true;
    byId("share").hidden = false;
    this.nameWayBack(review.games > 1);
    this.view = new ReviewView(review, (spot) => amend({ spot }), { before: [this.back], after: [this.playOn] });
    byId("review").append(this.view.root);
    this.showSpot();
  }

  nameWayBack(hasOtherGames) {
    this.back.textContent = this.reviewed.record ? "◂ All games" : "◂ My game";
    this.back.hidden = Boolean(this.reviewed.record) && !hasOtherGames;
  }

  goBack() {
    visit({ ...this.reviewed, screen: this.reviewed.record ? "games" : "game", spot: null });
  }

  showSpot() {
    const { view } = this;
    view.show(this.reviewed.spot);
    this.playOn.disabled = view.position.isOver;
    this.remember();
    if (!view.spot.depth || view.position.isOver) return this.analyst.cancel();
    view.board.showPendingScores();
    this.analyst.analyse(this.gameUpToSpot, (answer) => view.showLineScores(answer), (message) => {
      view.board.showScores([]);
      showError(message, () => this.showSpot());
    });
  }

  remember() {
    const [red, yellow] = this.view.review.players;
    offerToResume("review", this.reviewed, `${red.name} against ${yellow.name}`);
  }

  get board() {
    return this.view?.board;
  }

  /** The whole game, as if it had been played here. */
  get game() {
    const { width, height, start, moves } = this.view.review;
    return { size: [width, height], start: start.flat().some(Boolean) ? start : null, moves: moves.map((move) => move.column) };
  }

  get gameUpToSpot() {
    const { step, line, depth } = this.view.spot;
    return { ...this.game, moves: [...this.game.moves.slice(0, step), ...line.slice(0, depth)] };
  }

  /** The link holds the moves, since only this browser holds an imported record. */
  share() {
    offerToCopy(this.gameUpToSpot, { ...this.reviewed, ...this.game, record: null, spot: this.view.spot });
  }

  onKey(event) {
    this.view?.onKey(event);
  }
}
