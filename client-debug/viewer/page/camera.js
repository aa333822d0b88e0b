// A camera that turns about a point, with z up, and the mouse and keys that steer it.
import { PerspectiveCamera, Ray, Vector3 } from "./three.module.js";

const NEAREST = 0.4;
const FARTHEST = 1500;
const CLICK_PIXELS = 4;

/** @type {Record<string, import("./api.js").Triple>} Right, ahead and up. */
const MOVES = { KeyW: [0, 1, 0], KeyS: [0, -1, 0], KeyA: [-1, 0, 0], KeyD: [1, 0, 0], KeyE: [0, 0, 1], KeyQ: [0, 0, -1] };

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @param {KeyboardEvent} event */
export function isShortcut(event) {
    const field = event.target;
    const typing = field instanceof HTMLSelectElement ||
        (field instanceof HTMLInputElement && !["range", "checkbox"].includes(field.type));
    return !typing && !event.ctrlKey && !event.metaKey && !event.altKey;
}

export class Orbit {
    /**
     * @param {HTMLCanvasElement} canvas
     * @param {HTMLElement} stage The part of the canvas that no panel covers. The target is in its middle.
     * @param {{click: (ray: Ray, event: MouseEvent) => void, leave: () => void}} listener `leave` is told
     *     when the user moves the camera away.
     */
    constructor(canvas, stage, listener) {
        this.canvas = canvas;
        this.stage = stage;
        this.listener = listener;
        this.camera = new PerspectiveCamera(50, 1, 0.1, 1000);
        this.camera.up.set(0, 0, 1);
        this.target = new Vector3();
        this.distance = 40;
        this.heading = 0.6;
        this.pitch = 0.55;
        this.changed = true;
        this.dragged = 0;
        /** @type {Set<string>} */
        this.keys = new Set();

        canvas.addEventListener("contextmenu", event => event.preventDefault());
        canvas.addEventListener("pointerdown", event => {
            this.dragged = 0;
            canvas.setPointerCapture(event.pointerId);
        });
        canvas.addEventListener("pointermove", event => this.drag(event));
        canvas.addEventListener("click", event => {
            if (this.dragged < CLICK_PIXELS) {
                listener.click(this.rayThrough(event.clientX, event.clientY), event);
            }
        });
        canvas.addEventListener("wheel", event => {
            event.preventDefault();
            const pixels = event.deltaMode ? event.deltaY * 30 : event.deltaY;
            this.lookAt(this.target, this.distance * Math.exp(pixels * 0.0012));
        }, { passive: false });
        addEventListener("keydown", event => event.code in MOVES && isShortcut(event) && this.keys.add(event.code));
        addEventListener("keyup", event => this.keys.delete(event.code));
        addEventListener("blur", () => this.keys.clear());
        addEventListener("resize", () => this.lookAt(this.target));
        new ResizeObserver(() => this.lookAt(this.target)).observe(stage);
    }

    /**
     * @param {Vector3} target
     * @param {number} distance
     */
    lookAt(target, distance = this.distance) {
        this.target.copy(target);
        this.distance = clamp(distance, NEAREST, FARTHEST);
        this.changed = true;
    }

    /** @param {PointerEvent} event */
    drag(event) {
        if (!event.buttons) {
            return;
        }
        this.dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
        if (event.buttons === 1) {
            this.heading -= event.movementX * 0.005;
            this.pitch = clamp(this.pitch + event.movementY * 0.005, -1.5, 1.55);
            this.changed = true;
        } else {
            const metres = this.distance / this.canvas.clientHeight;
            this.move(-event.movementX * metres, event.movementY * metres * 1.5, 0);
        }
    }

    /**
     * @param {number} right
     * @param {number} ahead
     * @param {number} up
     */
    move(right, ahead, up) {
        const [sine, cosine] = [Math.sin(this.heading), Math.cos(this.heading)];
        this.target.add(new Vector3(right * cosine - ahead * sine, right * sine + ahead * cosine, up));
        this.changed = true;
        this.listener.leave();
    }

    /**
     * Returns whether the view differs from the last one.
     * @param {number} seconds Since the last call.
     */
    update(seconds) {
        const stride = Math.max(this.distance, 4) * Math.min(seconds, 0.1);
        for (const key of this.keys) {
            this.move(MOVES[key][0] * stride, MOVES[key][1] * stride, MOVES[key][2] * stride);
        }
        if (!this.changed) {
            return false;
        }
        this.changed = false;
        const { camera, distance, heading, pitch } = this;
        camera.position.set(Math.sin(heading) * Math.cos(pitch), -Math.cos(heading) * Math.cos(pitch), Math.sin(pitch))
            .multiplyScalar(distance).add(this.target);
        camera.lookAt(this.target);
        const { clientWidth: width, clientHeight: height } = this.canvas;
        const { left, right, top, bottom } = this.stage.getBoundingClientRect();
        camera.aspect = width / height;
        camera.setViewOffset(width, height, (width - left - right) / 2, (height - top - bottom) / 2, width, height);
        camera.near = distance / 50;
        camera.far = distance + 2000;
        camera.updateProjectionMatrix();
        camera.updateMatrixWorld();
        return true;
    }

    /**
     * @param {number} x
     * @param {number} y
     */
    rayThrough(x, y) {
        const point = new Vector3(2 * x / this.canvas.clientWidth - 1, 1 - 2 * y / this.canvas.clientHeight, 0.5);
        return new Ray(this.camera.position.clone(), point.unproject(this.camera).sub(this.camera.position).normalize());
    }

    /**
     * Where a point is on the page, if it is in front of the camera.
     * @param {Vector3} point
     */
    onPage(point) {
        const { x, y, z } = point.clone().project(this.camera);
        return z < 1 ? { x: (x + 1) / 2 * this.canvas.clientWidth, y: (1 - y) / 2 * this.canvas.clientHeight } : undefined;
    }
}
