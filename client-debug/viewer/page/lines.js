// Coloured line segments, gathered anew for each picture.
import { BufferAttribute, BufferGeometry, LineBasicMaterial, LineSegments, Vector3, VertexColors } from "./three.module.js";

const SEGMENTS_LIMIT = 32768;

export class Lines {
    /**
     * @param {import("./three.module.js").Scene} scene
     * @param {boolean} throughWalls
     */
    constructor(scene, throughWalls) {
        this.count = 0;
        this.points = new BufferAttribute(new Float32Array(SEGMENTS_LIMIT * 6), 3);
        this.colours = new BufferAttribute(new Float32Array(SEGMENTS_LIMIT * 6), 3);
        const geometry = new BufferGeometry().setAttribute("position", this.points).setAttribute("color", this.colours);
        this.segments = new LineSegments(geometry,
            new LineBasicMaterial({ vertexColors: VertexColors, depthTest: !throughWalls, transparent: true }));
        this.segments.frustumCulled = false;
        this.segments.renderOrder = 1;
        scene.add(this.segments);
    }

    /**
     * @param {Vector3} from
     * @param {Vector3} to
     * @param {import("./three.module.js").Color} colour
     */
    add(from, to, colour) {
        if (this.count < SEGMENTS_LIMIT) {
            const at = 6 * this.count++;
            from.toArray(this.points.array, at);
            to.toArray(this.points.array, at + 3);
            colour.toArray(this.colours.array, at);
            colour.toArray(this.colours.array, at + 3);
        }
    }

    /**
     * A small cross on a surface, with its normal.
     * @param {import("./api.js").Triple} point
     * @param {import("./api.js").Triple} normal
     * @param {number} length
     * @param {import("./three.module.js").Color} colour
     */
    addPin(point, normal, length, colour) {
        const [foot, out] = [new Vector3(...point), new Vector3(...normal)];
        const across = new Vector3(...(Math.abs(out.z) < 0.9 ? [0, 0, 1] : [1, 0, 0])).cross(out).setLength(length / 3);
        this.add(foot, foot.clone().addScaledVector(out, length), colour);
        this.add(foot.clone().sub(across), foot.clone().add(across), colour);
        across.cross(out);
        this.add(foot.clone().sub(across), foot.clone().add(across), colour);
    }

    finish() {
        this.segments.visible = this.count > 0;
        this.segments.geometry.setDrawRange(0, 2 * this.count);
        for (const attribute of [this.points, this.colours]) {
            attribute.updateRange.count = 6 * this.count;
            attribute.needsUpdate = this.count > 0;
        }
        this.count = 0;
    }
}
