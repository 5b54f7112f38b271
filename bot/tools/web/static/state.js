"use strict";

// The page has one state. The screens draw it and never change it; the URL and the history follow
// it. The server reads a URL back into a state (links.py), and hands it over in `GIVEN`.

const byId = (id) => document.getElementById(id);
const GIVEN = JSON.parse(byId("given").textContent);

const MENU = {
  screen: "menu", // or "game", "review", or "games" for the list of a record's games
  size: [7, 6], // of a record: the size to assume if it gives none
  // A game played here:
  opponent: "friend", // or a level
  seat: 1, // the person's
  start: null, // the grid on which it began, if not the empty one
  moves: [],
  replaced: null, // the state that New game took away, for Undo
  // An imported one:
  record: null, // its key in `records`
  game: 1,
  // In a review:
  spot: null, // see ReviewView
};

let state = MENU;
let drawState = null;

/** Call `draw(state, previous)` now, and after every change. */
function followState(draw) {
  drawState = draw;
  addEventListener("popstate", (event) => event.state && become(event.state));
  const first = { ...MENU, ...GIVEN.state, replaced: history.state?.replaced ?? null };
  history.replaceState(first, ""); // the URL stays as it was typed, so that a bad one can be mended
  become(first);
}

/** Go somewhere new, from where Back returns. */
function visit(next) {
  history.pushState(next, "", urlOf(next));
  become(next);
}

/** Change the state in its place in the history. */
function amend(changes) {
  const next = { ...state, ...changes };
  history.replaceState(next, "", urlOf(next));
  become(next);
}

function become(next) {
  const previous = state;
  state = next;
  drawState(state, previous);
}

function urlOf(state) {
  const { screen, opponent, seat, record, game, spot } = state;
  if (screen === "menu") return "/";
  const { size, start, moves } = gameInWords(state);
  const query = record
    ? { [screen === "games" ? "list" : "imported"]: game, record, size }
    : { opponent, size, start, seat, moves, review: screen === "review" || undefined };
  if (screen === "review" && spot) {
    query.at = spot.step;
    if (spot.depth) query.line = columnList(spot.line);
    if (spot.depth < spot.line.length) query.depth = spot.depth;
  }
  const pairs = Object.entries(query).filter(([, value]) => value !== undefined);
  return `/?${pairs.map(([key, value]) => (value === true ? key : `${key}=${value}`)).join("&")}`;
}

/** A game as links and requests write it, without what goes without saying. */
function gameInWords({ size, start, moves }) {
  return {
    size: sizeInWords(size),
    start: start ? gridInWords(start) : undefined,
    moves: start || size[0] > 9 ? columnList(moves) : columnList(moves, ""),
  };
}

function sizeInWords(size) {
  return String(size) === String(MENU.size) ? undefined : size.join("x");
}

function gridInWords(rows) {
  return rows.map((row) => row.join("")).join("/");
}

function columnList(columns, separator = ",") {
  return columns.map((column) => column + 1).join(separator);
}

/** The last position of a game. */
function positionOf({ size, start, moves }) {
  return (start ? Position.fromGrid(start) : Position.empty(...size)).through(moves).at(-1);
}

/** Whether a state is the game of the previous one, a move later. */
function isOneMoveOn(next, previous) {
  return next.screen === "game" && next.moves.length > 0 && urlOf({ ...next, moves: next.moves.slice(0, -1) }) === urlOf(previous);
}

function isPerson({ opponent, seat }, player) {
  return opponent === "friend" || player === seat;
}

/** The index of the last move that a person made, or -1. */
function lastMoveByHand(game) {
  const { turn } = positionOf({ ...game, moves: [] });
  return game.moves.findLastIndex((_, index) => isPerson(game, index % 2 ? 3 - turn : turn));
}

function capitalised(text) {
  return text[0].toUpperCase() + text.slice(1);
}
