"use strict";

/** An on/off button that remembers its state between visits, where the browser allows that. */
class Switch {
  constructor(button, isOn, onChange = () => {}) {
    this.button = button;
    this.key = `fourcast.${button.id}`;
    try {
      isOn = JSON.parse(localStorage.getItem(this.key)) ?? isOn;
    } catch { /* storage is blocked, so the default stands */ }
    this.set(isOn);
    button.addEventListener("click", () => {
      this.set(!this.isOn);
      try {
        localStorage.setItem(this.key, this.isOn);
      } catch { /* it still holds for this visit */ }
      onChange();
    });
  }

  set(isOn) {
    this.isOn = isOn;
    this.button.setAttribute("aria-checked", isOn);
  }
}
