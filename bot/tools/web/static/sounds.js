"use strict";

// A note is [start in s, length in s, first pitch in Hz, last pitch in Hz, waveform, volume].
const melody = (pitches, gap, length) => pitches.map((pitch, index) => [index * gap, length, pitch, pitch, "triangle", 0.2]);
const TUNES = {
  drop: [[0, 0.09, 320, 110, "sine", 0.5], [0, 0.025, 1900, 900, "square", 0.04], [0.15, 0.05, 380, 160, "sine", 0.16]],
  win: [...melody([523, 659, 784], 0.11, 0.3), [0.33, 0.8, 1047, 1047, "triangle", 0.22]],
  loss: [...melody([392, 349, 311], 0.2, 0.32), [0.6, 0.7, 262, 233, "triangle", 0.22]],
  draw: melody([440, 440], 0.18, 0.3),
};

/** Synthesises the game's sounds, unless `enabled`, a Switch, is off. */
class Sounds {
  constructor(enabled) {
    this.enabled = enabled;
    this.context = null;
  }

  play(tune, delayMs) {
    // Before the first click or key a browser would hold the notes, and play them all at once later.
    if (!this.enabled.isOn || navigator.userActivation?.hasBeenActive === false) return;
    this.context ??= new AudioContext();
    this.context.resume();
    for (const [offset, length, from, to, type, volume] of TUNES[tune]) {
      const start = this.context.currentTime + delayMs / 1000 + offset;
      const oscillator = new OscillatorNode(this.context, { type });
      const envelope = new GainNode(this.context, { gain: 0 });
      oscillator.frequency.setValueAtTime(from, start);
      oscillator.frequency.exponentialRampToValueAtTime(to, start + length);
      envelope.gain.setValueAtTime(0, start);
      envelope.gain.linearRampToValueAtTime(volume, start + 0.004);
      envelope.gain.exponentialRampToValueAtTime(0.001, start + length);
      oscillator.connect(envelope).connect(this.context.destination);
      oscillator.start(start);
      oscillator.stop(start + length);
    }
  }
}
