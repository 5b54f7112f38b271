"use strict";

const setup = byId("setup").elements;

function chosenSize() {
  return [Number(setup.width.value), Number(setup.height.value)];
}

/** Sets up a game, and offers the last game and the last review again. */
class MenuScreen {
  constructor() {
    byId("setup").addEventListener("submit", (event) => {
      event.preventDefault();
      visit({ ...MENU, screen: "game", opponent: setup.opponent.value, seat: Number(setup.seat.value), size: chosenSize() });
    });
    for (const preset of document.querySelectorAll("[data-size]")) {
      preset.addEventListener("click", () => ([setup.width.value, setup.height.value] = preset.dataset.size.split("x")));
    }
  }

  show(_, previous) {
    if (previous.screen === "game") this.choose(previous);
    const links = ["game", "review"].flatMap((kind) => {
      const { url, summary } = lasting.get(`resume-1.${kind}`) ?? {};
      if (!url) return [];
      return element("a", { class: "choice", id: `resume-${kind}`, href: url },
        element("b", {}, `Resume the ${kind}`), element("span", { "aria-hidden": true }, "▸"),
        element("small", { class: "name" }, summary));
    });
    byId("resume").replaceChildren(...links);
  }

  choose({ opponent, seat, size }) {
    [setup.opponent.value, setup.seat.value] = [opponent, seat];
    const sides = [setup.width, setup.height];
    const isOffered = sides.every((select, side) => [...select].some(({ value }) => Number(value) === size[side]));
    if (isOffered) [setup.width.value, setup.height.value] = size;
  }

  hide() {}
}

/** Have the menu offer `state`, in place of the last "game" or "review". */
function offerToResume(kind, state, summary) {
  lasting.set(`resume-1.${kind}`, { url: urlOf(state), summary });
}
