// The triangles behind each shape, and how a body stretches and places them.
import { getBytes } from "./api.js";
import { BoxBufferGeometry, BufferAttribute, BufferGeometry, CylinderBufferGeometry, Quaternion,
    SphereBufferGeometry, Vector3 } from "./three.module.js";

/** @typedef {{name: string, geometry: BufferGeometry, reach: number, coarse?: Form}} Form `reach` bounds its points. */
/**
 * A form as one shape uses it.
 * @typedef {{form: Form, size: Vector3, stretch: number, offset: Vector3, turn: Quaternion, reach: number}} Figure
 */

export const MAP_VERTEX_FLOATS = 4;

/** @type {(name: string, geometry: BufferGeometry) => Form} */
const primitive = (name, geometry) => ({ name, geometry, reach: Math.sqrt(0.75) });

const BOX = primitive("box", new BoxBufferGeometry(1, 1, 1));
// An odd number of bands leaves one around the middle, which becomes the side of a capsule.
const SPHERE = { ...primitive("sphere", new SphereBufferGeometry(0.5, 24, 13).rotateX(Math.PI / 2)),
    coarse: primitive("sphere", new SphereBufferGeometry(0.5, 8, 5).rotateX(Math.PI / 2)) };
const CYLINDER = primitive("cylinder", new CylinderBufferGeometry(0.5, 0.5, 1, 20).rotateX(Math.PI / 2));

const AXIS_TURNS = [new Quaternion(0, Math.SQRT1_2, 0, Math.SQRT1_2), new Quaternion(Math.SQRT1_2, 0, 0, Math.SQRT1_2),
    new Quaternion()];

/**
 * Triangles as a3dctl sends them: three floats and four bytes of paint for each corner.
 * @param {ArrayBuffer} bytes
 */
export function readTriangles(bytes) {
    const [floats, words] = [new Float32Array(bytes), new Uint32Array(bytes)];
    const count = floats.length / MAP_VERTEX_FLOATS;
    const [positions, paints] = [new Float32Array(count * 3), new Uint32Array(count)];
    for (let i = 0; i < count; i++) {
        for (let axis = 0; axis < 3; axis++) {
            positions[i * 3 + axis] = floats[i * MAP_VERTEX_FLOATS + axis];
        }
        paints[i] = words[i * MAP_VERTEX_FLOATS + 3];
    }
    const geometry = new BufferGeometry();
    geometry.setAttribute("position", new BufferAttribute(positions, 3));
    geometry.setAttribute("paint", new BufferAttribute(new Uint8Array(paints.buffer), 4));
    return geometry;
}

export class Forms {
    /** @param {() => void} loaded Told when a model's triangles have come. */
    constructor(loaded) {
        this.loaded = loaded;
        /** @type {Map<string, Form | undefined>} */
        this.models = new Map();
        /** @type {WeakMap<import("./api.js").Shape, Figure>} */
        this.figures = new WeakMap();
    }

    /**
     * A hull, a mesh or a compound is a box until its triangles have come.
     * @param {import("./api.js").Look} body
     * @returns {Figure}
     */
    figureOf(body) {
        const { shape } = body;
        let figure = this.figures.get(shape);
        if (!figure) {
            const isModel = ["hull", "mesh", "compound"].includes(shape.kind);
            const form = isModel ? this.modelForm(body) : undefined;
            figure = !form ? primitiveFigure(shape) :
                { form, size: new Vector3(1, 1, 1), stretch: 0, offset: new Vector3(), turn: AXIS_TURNS[2], reach: form.reach };
            if (form || !isModel) {
                this.figures.set(shape, figure);
            }
        }
        return figure;
    }

    /** @param {import("./api.js").Look} body */
    modelForm(body) {
        const name = `${body.shape.kind} ${body.shape.model} ${body.shape.size} ${body.shape.compound}`;
        if (!this.models.has(name)) {
            this.models.set(name, undefined);
            getBytes("outline", { body: body.handle }).then(bytes => {
                const geometry = readTriangles(bytes);
                geometry.computeVertexNormals();
                geometry.computeBoundingSphere();
                const reach = geometry.boundingSphere.center.length() + geometry.boundingSphere.radius;
                this.models.set(name, { name, geometry, reach });
                this.loaded();
            }, () => setTimeout(() => this.models.delete(name), 1000));
        }
        return this.models.get(name);
    }
}

/**
 * @param {import("./api.js").Shape} shape
 * @returns {Figure}
 */
function primitiveFigure(shape) {
    const size = new Vector3().fromArray(shape.size);
    const figure = { form: BOX, size, stretch: 0, offset: new Vector3().fromArray(shape.offset), turn: AXIS_TURNS[2],
        reach: size.length() / 2 };
    if (shape.kind === "sphere") {
        return { ...figure, form: SPHERE, reach: size.x / 2 };
    }
    if (shape.kind !== "cylinder" && shape.kind !== "capsule") {
        return figure;
    }
    const [length, width, turn] = [shape.size[shape.axis], shape.size[(shape.axis + 1) % 3], AXIS_TURNS[shape.axis]];
    return shape.kind === "cylinder" ? { ...figure, form: CYLINDER, size: new Vector3(width, width, length), turn } :
        { ...figure, form: SPHERE, size: new Vector3(width, width, width), stretch: (length - width) / 2, turn };
}

/**
 * How far along the ray it meets a figure whose body is at that pose, or Infinity.
 * @param {import("./three.module.js").Ray} ray
 * @param {Figure} figure
 * @param {{position: Vector3, rotation: Quaternion}} pose
 */
export function distanceTo(ray, figure, pose) {
    const centre = figure.offset.clone().applyQuaternion(pose.rotation).add(pose.position);
    if (ray.distanceSqToPoint(centre) > figure.reach ** 2) {
        return Infinity;
    }
    const undo = pose.rotation.clone().multiply(figure.turn).conjugate();
    const local = ray.clone();
    local.origin.sub(centre).applyQuaternion(undo);
    local.direction.applyQuaternion(undo);

    const { index, attributes: { position } } = figure.form.geometry;
    /** @param {number} corner */
    const point = corner => {
        const found = new Vector3().fromArray(position.array, 3 * (index ? index.array[corner] : corner));
        return found.multiply(figure.size).setZ(found.z + Math.sign(found.z) * figure.stretch);
    };
    let nearest = Infinity;
    const hit = new Vector3();
    for (let corner = 0; corner < (index || position).count; corner += 3) {
        if (local.intersectTriangle(point(corner), point(corner + 1), point(corner + 2), false, hit)) {
            nearest = Math.min(nearest, hit.distanceTo(local.origin));
        }
    }
    return nearest;
}
