// Playing and scrubbing a recording.
import { isShortcut } from "./camera.js";
import { find } from "./dom.js";

export class Timeline {
    constructor() {
        this.slider = find("position", HTMLInputElement);
        this.button = find("play", HTMLButtonElement);
        this.speed = find("speed", HTMLSelectElement);
        /** The step that is wanted, with the fraction that playing has gathered. */
        this.position = 0;
        this.steps = 0;
        this.rate = 60;
        this.playing = false;

        this.slider.addEventListener("input", () => this.stopAt(this.slider.valueAsNumber));
        this.button.addEventListener("click", () => this.toggle());
        find("back", HTMLElement).addEventListener("click", () => this.stopAt(this.position - 1));
        find("forward", HTMLElement).addEventListener("click", () => this.stopAt(this.position + 1));
        addEventListener("keydown", event => {
            if (!this.steps || !isShortcut(event)) {
                return;
            }
            // Only the keyboard leaves the focus on a button or a box, and then the space bar is theirs.
            if (event.key === " " && !(event.target instanceof Element && event.target.matches("button, [type=checkbox]"))) {
                this.toggle();
            } else if (event.key === "," || event.key === ".") {
                this.stopAt(this.position + (event.key === "," ? -1 : 1));
            }
        });
    }

    /** @param {number} position */
    stopAt(position) {
        this.position = Math.min(Math.max(Math.floor(position), 0), this.steps);
        this.playing = false;
    }

    toggle() {
        this.playing = !this.playing;
        if (this.playing && this.position >= this.steps) {
            this.position = 0;
        }
    }

    /** @param {number} seconds */
    advance(seconds) {
        if (this.playing) {
            this.position += seconds * this.rate * Number(this.speed.value);
            if (this.position >= this.steps) {
                this.stopAt(this.steps);
            }
        }
    }

    /** @param {import("./api.js").Progress} progress */
    show(progress) {
        find("timeline", HTMLElement).hidden = false;
        this.steps = progress.steps;
        this.rate = progress.rate;
        this.slider.max = String(progress.steps);
        this.slider.value = String(Math.floor(this.position));
        this.button.textContent = this.playing ? "Pause" : "Play";
        find("clock", HTMLElement).textContent =
            `${progress.seconds.toFixed(2)} s · ${progress.position} of ${progress.steps}${progress.cut_short ? " · cut short" : ""}`;
    }
}
