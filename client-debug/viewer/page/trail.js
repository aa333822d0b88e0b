// Where the chosen body has been. It joins only places between which the body was watched.
import { getBytes } from "./api.js";
import { Vector3 } from "./three.module.js";

const TRAIL_STEPS = 600; // TRAIL_STEPS_LIMIT in trail.c.
const GAP_STEPS = 20; // A live body that went unwatched for longer may have taken any way.

export class Trail {
    constructor() {
        this.handle = "";
        /** @type {{point: Vector3, joined: boolean}[]} */
        this.marks = [];
        /** The step of the latest look, or for a recording its position. */
        this.step = -Infinity;
    }

    /** @param {string} handle */
    restart(handle) {
        this.handle = handle;
        this.marks = [];
        this.step = -Infinity;
    }

    /**
     * @param {Vector3} point
     * @param {number} step
     */
    add(point, step) {
        const last = this.marks[this.marks.length - 1];
        if (!last || last.point.distanceTo(point) > 0.01) {
            this.marks.push({ point: point.clone(), joined: step - this.step <= GAP_STEPS });
            this.marks.splice(0, this.marks.length - TRAIL_STEPS - 1);
        }
        this.step = step;
    }

    /**
     * Asks a recording for every step up to that position. Returns whether the trail has changed.
     * @param {number} position
     */
    async replayTo(position) {
        const { handle, step } = this;
        if (!handle || position === step) {
            return false;
        }
        const continues = position > step && position - step <= TRAIL_STEPS;
        const from = continues ? step : Math.max(position - TRAIL_STEPS, 0);
        const floats = new Float32Array(await getBytes("trail", { body: handle, position: from, to: position }));
        if (handle !== this.handle || step !== this.step) {
            return false;
        }
        if (!continues) {
            this.restart(handle);
        }
        for (let at = 0; at < floats.length; at += 3) {
            if (!Number.isNaN(floats[at])) {
                this.add(new Vector3().fromArray(floats, at), from + at / 3);
            }
        }
        this.step = position;
        return true;
    }

    /** @param {(from: Vector3, to: Vector3) => void} visit */
    forEachSegment(visit) {
        this.marks.forEach((mark, i) => i && mark.joined && visit(this.marks[i - 1].point, mark.point));
    }
}
