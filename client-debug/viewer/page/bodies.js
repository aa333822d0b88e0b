// Draws the bodies and their ghosts: one instanced call for each form.
import { distanceTo, Forms } from "./forms.js";
import { bodyMaterial } from "./materials.js";
import { Color, DynamicDrawUsage, InstancedBufferGeometry, InstancedInterleavedBuffer, InterleavedBufferAttribute,
    Mesh, Quaternion, Vector3 } from "./three.module.js";
import { layerOf, LAYERS, placeGhost } from "./world.js";

export const SHADOW_LAYER = 1;
const INSTANCE_FLOATS = 14;
const GHOST_HIDDEN_WITHIN = 0.01; // Metres from a sleeping body.
const [COARSE_BEYOND, GHOSTS_WITHIN] = [90, 250]; // In radii of the body, from the eye.

const COLOURS = Object.fromEntries(Object.entries(LAYERS).map(([layer, { colour }]) => [layer, new Color(colour)]));
/** @type {Record<string, Color>} */
const MEDIA = { water: new Color("#3fa9ff"), lava: new Color("#ff6a2b"), ladder: new Color("#e0c04b") };
const HELD = new Color("#ff4d6d");
const CHOSEN = new Color("#ffffff");

const [centre, turn] = [new Vector3(), new Quaternion()];

class Batch {
    /**
     * @param {import("./forms.js").Form} form
     * @param {boolean} clear
     */
    constructor(form, clear) {
        this.form = form;
        this.count = 0;
        this.buffer = new InstancedInterleavedBuffer(new Float32Array(0), INSTANCE_FLOATS);
        this.mesh = new Mesh(new InstancedBufferGeometry(), bodyMaterial(form.name, clear));
        this.mesh.frustumCulled = false;
        if (!clear) {
            this.mesh.layers.enable(SHADOW_LAYER);
        }
    }

    grow() {
        const floats = new Float32Array(Math.max(this.count * 2, 16) * INSTANCE_FLOATS);
        floats.set(this.buffer.array);
        this.buffer = new InstancedInterleavedBuffer(floats, INSTANCE_FLOATS).setUsage(DynamicDrawUsage);
        const geometry = new InstancedBufferGeometry();
        geometry.setIndex(this.form.geometry.index);
        geometry.setAttribute("position", this.form.geometry.attributes.position);
        geometry.setAttribute("normal", this.form.geometry.attributes.normal);
        geometry.setAttribute("centre", new InterleavedBufferAttribute(this.buffer, 3, 0));
        geometry.setAttribute("turn", new InterleavedBufferAttribute(this.buffer, 4, 3));
        geometry.setAttribute("size", new InterleavedBufferAttribute(this.buffer, 4, 7));
        geometry.setAttribute("tint", new InterleavedBufferAttribute(this.buffer, 3, 11));
        this.mesh.geometry.dispose();
        this.mesh.geometry = geometry;
    }

    /**
     * @param {import("./forms.js").Figure} figure
     * @param {{position: Vector3, rotation: Quaternion}} pose
     * @param {Color} colour
     * @param {number} scale
     */
    add(figure, pose, colour, scale) {
        const at = this.count * INSTANCE_FLOATS;
        if (at === this.buffer.array.length) {
            this.grow();
        }
        const floats = this.buffer.array;
        centre.copy(figure.offset).applyQuaternion(pose.rotation).add(pose.position).toArray(floats, at);
        turn.multiplyQuaternions(pose.rotation, figure.turn).toArray(floats, at + 3);
        centre.copy(figure.size).multiplyScalar(scale).toArray(floats, at + 7);
        floats[at + 10] = figure.stretch;
        colour.toArray(floats, at + 11);
        this.count++;
    }

    finish() {
        this.mesh.visible = this.count > 0;
        this.mesh.geometry.maxInstancedCount = this.count;
        this.buffer.needsUpdate = this.count > 0;
        this.count = 0;
    }
}

export class Bodies {
    /**
     * @param {import("./three.module.js").Scene} scene
     * @param {import("./world.js").World} world
     * @param {() => void} changed
     */
    constructor(scene, world, changed) {
        this.scene = scene;
        this.world = world;
        this.forms = new Forms(changed);
        /** @type {Map<import("./forms.js").Form, Batch>[]} Solid, then clear. */
        this.batches = [new Map(), new Map()];
    }

    /**
     * @param {import("./forms.js").Form} form
     * @param {boolean} clear
     */
    batch(form, clear) {
        let batch = this.batches[Number(clear)].get(form);
        if (!batch) {
            batch = new Batch(form, clear);
            this.batches[Number(clear)].set(form, batch);
            this.scene.add(batch.mesh);
        }
        return batch;
    }

    /**
     * Returns whether a ghost is on its way, and so needs drawing again.
     * @param {import("./world.js").Body | undefined} chosen
     * @param {import("./lines.js").Lines} lines
     * @param {{position: Vector3, reach: number}} eye
     */
    draw(chosen, lines, eye) {
        const time = this.world.clock();
        const ghostsShow = !this.world.hidden.has("ghosts");
        const seen = { position: new Vector3(), rotation: new Quaternion() };
        let travelling = false;
        for (const body of this.world.slots.values()) {
            const figure = this.world.shows(body) && this.forms.figureOf(body);
            const distance = body.position.distanceTo(eye.position);
            if (!figure || distance > eye.reach + figure.reach) {
                continue;
            }
            const form = (distance > COARSE_BEYOND * figure.reach && figure.form.coarse) || figure.form;
            const isZone = body.kind === "zone";
            this.batch(form, isZone).add(figure, body, (isZone && MEDIA[body.medium]) || COLOURS[layerOf(body)], 1);
            if (body === chosen) {
                this.batch(form, true).add(figure, body, CHOSEN, 1 + Math.min(0.06, 0.03 / figure.reach));
            }
            const ghost = this.world.ghostOf(body);
            if (ghost && ghostsShow && distance < GHOSTS_WITHIN * figure.reach) {
                const onItsWay = placeGhost(ghost, time, seen.position, seen.rotation);
                const colour = ghost.held ? HELD : COLOURS.ghosts;
                // A player's own objects always show, since which ones they have is the question.
                if (onItsWay || body.awake || ghost !== body.ghost ||
                    seen.position.distanceTo(body.position) > GHOST_HIDDEN_WITHIN) {
                    this.batch(form, true).add(figure, seen, colour, 1.02);
                }
                if (onItsWay) {
                    lines.add(seen.position, ghost.to, colour);
                    travelling = true;
                }
            }
        }
        this.batches.forEach(batches => batches.forEach(batch => batch.finish()));
        return travelling;
    }

    /**
     * The nearest solid body along a ray, and the nearest zone.
     * @param {import("./three.module.js").Ray} ray
     */
    pick(ray) {
        /** @type {{body?: import("./world.js").Body, distance: number}[]} */
        const [solid, zone] = [{ distance: Infinity }, { distance: Infinity }];
        for (const body of this.world.slots.values()) {
            const nearest = body.kind === "zone" ? zone : solid;
            const distance = this.world.shows(body) ? distanceTo(ray, this.forms.figureOf(body), body) : Infinity;
            if (distance < nearest.distance) {
                Object.assign(nearest, { body, distance });
            }
        }
        return { solid, zone };
    }
}
