"use strict";

// The URL says which screen shows: the menu, ?opponent=hard&seat=1&moves=4453, or that with &review.
const setup = byId("setup").elements;
const game = new Game(new Sounds(new Switch(byId("sound"), true)), saveGame, (message) => showError(message, route));
const reviewer = new LatestQuestion(failReview);
let reviewView = null;
let importedRecord = null;

function navigate(query) {
  history.pushState(null, "", `/${query}`);
  route();
}

function gameQuery() {
  return `?${new URLSearchParams({ opponent: game.opponent, seat: game.seat, moves: game.moveString })}`;
}

function saveGame() {
  showError(null);
  history.replaceState(null, "", gameQuery());
}

function route() {
  const query = new URLSearchParams(location.search);
  if (query.has("imported") && importedRecord) return openReview(importedRecord, query.get("imported"));
  if (!query.has("moves") && !query.has("opponent")) return showScreen("menu");
  let link;
  try {
    link = readLink(query);
  } catch (error) {
    showScreen("menu");
    return showError(`That link does not work: ${error.message}.`);
  }
  if (query.has("review")) return openReview(query.get("moves"), null, link);
  showScreen("game");
  [setup.opponent.value, setup.seat.value] = [link.opponent, link.seat];
  game.open(link.opponent, link.seat, link.moves);
}

function readLink(query) {
  const opponent = query.get("opponent") ?? "friend";
  const seat = Number(query.get("seat") ?? 1);
  const opponents = [...setup.opponent].map((choice) => choice.value);
  if (!opponents.includes(opponent)) throw new Error(`the opponent must be one of ${opponents.join(", ")}`);
  if (seat !== 1 && seat !== 2) throw new Error("the seat must be 1 or 2");
  const moves = [...(query.get("moves") ?? "").replace(/[\s,]/g, "")].map((digit) => digit - 1);
  moves.reduce((position, column, index) => {
    if (!position.canPlay(column)) throw new Error(`move ${index + 1} cannot be played`);
    return position.play(column);
  }, EMPTY);
  return { opponent, seat, moves };
}

function showScreen(name) {
  showError(null);
  game.close();
  reviewer.cancel();
  reviewView?.close();
  for (const screen of ["menu", "game", "review"]) byId(screen).hidden = screen !== name;
  byId("to-menu").hidden = name === "menu";
  byId(name).focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** Show `message`, or with null clear it. With `retry`, offer a button that calls it. */
function showError(message, retry = null) {
  byId("error").hidden = !message;
  byId("error-text").textContent = message;
  byId("retry").hidden = !retry;
  byId("retry").onclick = retry;
  if (message) byId("error").scrollIntoView({ block: "nearest" });
}

/** Review game `number` of an imported record or, given its `link`, a game played here. */
function openReview(record, number, link = null) {
  showScreen("review");
  byId("reviewing").hidden = false;
  byId("back-to-game").hidden = !link;
  byId("game-picker").hidden = true;
  reviewer.ask(`review?${new URLSearchParams({ game: number ?? 1 })}`, record, (review) => {
    if (link) review.players.forEach((player, index) => (player.name = seatName(link, index + 1, player.name)));
    byId("reviewing").hidden = true;
    byId("game-picker").hidden = review.games === 1;
    Object.assign(byId("game-number"), { value: review.game, max: review.games });
    reviewView = new ReviewView(review);
    byId("review").append(reviewView.root);
  });
}

function seatName({ opponent, seat }, player, colour) {
  if (opponent === "friend") return colour;
  return `${colour} (${player === seat ? "you" : opponent})`;
}

function failReview(message) {
  showScreen("menu");
  showError(message);
}

/** `record` is text or a File. It is too long for the URL, so it lasts until a reload. */
function importRecord(record) {
  const limit = Number(document.body.dataset.recordLimit);
  if (new Blob([record]).size > limit) return showError(`That record is larger than the limit of ${limit / 1e6} MB.`);
  importedRecord = record;
  navigate("?imported=1");
}

function onKey(event) {
  if (!isShortcut(event) || event.repeat) return;
  const key = event.key.toLowerCase();
  const playing = !byId("game").hidden;
  if (playing && /^[1-9]$/.test(key)) return game.playByHand(key - 1);
  if (playing && (key === "arrowleft" || key === "arrowright")) {
    const { columns } = game.view;
    const at = columns.indexOf(document.activeElement);
    return columns.at(at < 0 ? WIDTH >> 1 : (at + (key === "arrowleft" ? -1 : 1)) % WIDTH).focus();
  }
  const button = byId({ n: "new-game", u: "undo", a: "analysis", r: "review-game", s: "sound", m: "to-menu", escape: "to-menu" }[key]);
  if (button && !button.closest("[hidden]")) button.click();
}

function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

onSubmit("setup", () => navigate(`?opponent=${setup.opponent.value}&seat=${setup.seat.value}&moves=`));
onSubmit("import", () => importRecord(byId("record").value));
byId("to-menu").addEventListener("click", () => navigate(""));
byId("review-game").addEventListener("click", () => navigate(`${gameQuery()}&review`));
byId("back-to-game").addEventListener("click", () => navigate(location.search.replace(/&?review=?/, "")));
byId("game-number").addEventListener("change", ({ target }) => target.reportValidity() && navigate(`?imported=${target.value || 1}`));
byId("choose-file").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", ({ target }) => {
  if (target.files.length) importRecord(target.files[0]);
  target.value = "";
});
addEventListener("paste", ({ target, clipboardData }) => {
  const record = clipboardData.files[0] ?? clipboardData.getData("text");
  if (record && !target.matches("textarea, input[type=number]")) importRecord(record);
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  const record = event.dataTransfer.files[0] ?? event.dataTransfer.getData("text");
  if (record) importRecord(record);
});
addEventListener("keydown", onKey);
addEventListener("popstate", route);
route();
