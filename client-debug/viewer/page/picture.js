// Puts the 3D picture together, and draws it only when something has changed.
import { Bodies, SHADOW_LAYER } from "./bodies.js";
import { drawJoints } from "./joints.js";
import { Lines } from "./lines.js";
import { shadowMaterial, shared, SKY, SUN } from "./materials.js";
import { MAP_REACH, Terrain } from "./terrain.js";
import { Color, NearestFilter, OrthographicCamera, Scene, Vector3, WebGLRenderer, WebGLRenderTarget } from "./three.module.js";
import { Trail } from "./trail.js";
import { WalkMesh } from "./walk_mesh.js";
import { LAYERS } from "./world.js";

const SHADOW_PIXELS = 1024;
const [CONTACT, WHITE] = [new Color(LAYERS.contacts.colour), new Color("#ffffff")];

const SOFTWARE_FRAME_MILLISECONDS = 100;

// With no graphics card, as on a remote desktop, the picture competes with the daemon for the processor.
function drawsInSoftware() {
    const context = document.createElement("canvas").getContext("webgl");
    const info = context && context.getExtension("WEBGL_debug_renderer_info");
    return Boolean(context && info && /swiftshader|llvmpipe|basic render/i.test(context.getParameter(info.UNMASKED_RENDERER_WEBGL)));
}

export class Picture {
    /**
     * @param {import("./camera.js").Orbit} orbit
     * @param {import("./world.js").World} world
     */
    constructor(orbit, world) {
        this.orbit = orbit;
        this.world = world;
        this.stale = true;
        const redraw = () => { this.stale = true; };
        this.frugal = drawsInSoftware();
        this.drawn = 0;
        this.ghostsTravel = false;
        if (this.frugal) {
            world.hidden.add("shadows");
        }
        this.renderer = new WebGLRenderer({ canvas: orbit.canvas, antialias: !this.frugal });
        this.renderer.setClearColor(SKY);
        this.scene = new Scene();
        this.bodies = new Bodies(this.scene, world, redraw);
        this.terrain = new Terrain(this.scene, redraw);
        this.moves = new Lines(this.scene, false);
        this.marks = new Lines(this.scene, true);
        this.shadows = new WebGLRenderTarget(SHADOW_PIXELS, SHADOW_PIXELS, { minFilter: NearestFilter, magFilter: NearestFilter });
        /** @type {import("./api.js").Contact[]} */
        this.contacts = [];
        this.trail = new Trail();
        this.walkMesh = new WalkMesh();
    }

    /** @param {number} now In milliseconds. */
    isReady(now) {
        return !this.frugal || now - this.drawn > SOFTWARE_FRAME_MILLISECONDS;
    }

    /**
     * @param {import("./world.js").Body | undefined} chosen
     * @param {{point: import("./api.js").Triple, normal: import("./api.js").Triple} | undefined} spot
     */
    draw(chosen, spot) {
        const { camera, canvas, distance, target } = this.orbit;
        const ratio = Math.min(devicePixelRatio, 2);
        const [width, height] = [Math.round(canvas.clientWidth * ratio), Math.round(canvas.clientHeight * ratio)];
        if (canvas.width !== width || canvas.height !== height) {
            this.renderer.setSize(width, height, false);
        }
        shared.fogEnd.value = MAP_REACH + distance;
        this.terrain.update(target, this.world);
        this.ghostsTravel = this.bodies.draw(chosen, this.moves, { position: camera.position, reach: shared.fogEnd.value });
        this.stale = false;

        if (!this.world.hidden.has("contacts")) {
            this.contacts.forEach(contact => this.moves.addPin(contact.point, contact.normal, 0.35, CONTACT));
        }
        drawJoints(this.world, this.marks);
        this.walkMesh.draw(this.moves, this.marks);
        if (spot) {
            this.marks.addPin(spot.point, spot.normal, distance / 25, WHITE);
        }
        this.trail.forEachSegment((from, to) => this.marks.add(from, to, WHITE));
        this.moves.finish();
        this.marks.finish();
        this.castShadows();
        this.renderer.render(this.scene, camera);
        this.drawn = performance.now();
    }

    castShadows() {
        shared.shadowStrength.value = this.world.hidden.has("shadows") ? 0 : 0.9;
        if (!shared.shadowStrength.value) {
            return;
        }
        const half = Math.max(this.orbit.distance * 1.3, 8);
        const lamp = new OrthographicCamera(-half, half, half, -half, 0, 3 * half);
        lamp.position.copy(this.orbit.target).addScaledVector(SUN, 2 * half);
        lamp.lookAt(this.orbit.target);
        lamp.updateMatrixWorld();
        lamp.layers.set(SHADOW_LAYER);
        shared.shadowView.value.multiplyMatrices(lamp.projectionMatrix, lamp.matrixWorldInverse);
        shared.shadowDepths.value = null;
        this.scene.overrideMaterial = shadowMaterial;
        this.renderer.setRenderTarget(this.shadows);
        this.renderer.render(this.scene, lamp);
        this.renderer.setRenderTarget(null);
        this.scene.overrideMaterial = null;
        shared.shadowDepths.value = this.shadows.texture;
    }

    /** A point among the bodies, awake ones first, and a distance from which its neighbours fit the view. */
    crowd() {
        const all = [...this.world.slots.values()];
        const awake = all.filter(body => body.kind === "moving" && body.awake);
        const points = (awake.length ? awake : all).map(body => body.position);
        /** @type {(values: number[], share: number) => number} */
        const rank = (values, share) => values.sort((a, b) => a - b)[Math.floor(values.length * share)] || 0;
        const middle = new Vector3(rank(points.map(p => p.x), 0.5), rank(points.map(p => p.y), 0.5), rank(points.map(p => p.z), 0.3));
        const spread = rank(points.map(point => point.distanceTo(middle)), 0.8);
        if (spread < 60) {
            return { centre: middle, distance: Math.max(2.6 * spread, 18) };
        }
        return { centre: points.reduce((a, b) => a.distanceTo(middle) < b.distanceTo(middle) ? a : b), distance: 60 };
    }
}
