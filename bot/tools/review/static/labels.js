"use strict";

const OUTCOMES = {
  1: { style: "win", word: "wins", sign: "▲" },
  0: { style: "draw", word: "draws", sign: "=" },
  "-1": { style: "loss", word: "loses", sign: "▼" },
};

/** A column's score, with a caption for a wide label, a narrow one and a tiny one. */
function scoreLabel(score) {
  const { style, captions, figure } = score.kind === "estimate" ? estimateWording(score) : proofWording(score);
  const title = score.kind === "exact" ? `${score.text} (score ${score.score})` : score.text;
  return element("div", { class: `label ${style}`, title },
    ...["wide", "narrow", "tiny"].map((room, index) => element("span", { class: room }, captions[index])),
    element("b", {}, figure));
}

function proofWording({ outcome, moves_to_end: moves }) {
  const { style, word, sign } = OUTCOMES[outcome];
  if (!moves) return { style, captions: [word, word.slice(0, outcome ? undefined : -1), ""], figure: sign };
  return { style, captions: [`${word} in`, word, sign], figure: String(moves) };
}

function estimateWording({ score, chance }) {
  if (chance === null) return { style: "estimate", captions: ["estimate", "est.", "≈"], figure: `${score > 0 ? "+" : ""}${score}` };
  // An estimate is never certain.
  const percent = Math.min(Math.max(Math.round(chance * 100), 1), 99);
  return { style: "estimate", captions: ["chance", "≈", "≈"], figure: `${percent}%` };
}
