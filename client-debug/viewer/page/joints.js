// Joints as lines: from each body to its anchor, a hinge's or a slider's axis, and a rope.
import { Color, Quaternion, Vector3 } from "./three.module.js";
import { LAYERS } from "./world.js";

const [JOINT, SLACK] = [new Color(LAYERS.joints.colour), new Color("#638026")];
const MARK_METRES = 0.12;
const AXIS_METRES = 0.5;
const TAUT_METRES = 0.02;

/**
 * Those whose bodies are there and in the chosen world and interior.
 * @param {import("./world.js").World} world
 */
export function jointsInView(world) {
    return world.joints.flatMap(joint => {
        const [a, b] = [world.handles.get(joint.a), world.handles.get(joint.b)];
        return a && world.inLayer(a) && (b || !Number(`0x${joint.b}`)) ? [{ joint, a, b }] : [];
    });
}

/**
 * @param {import("./world.js").Body | undefined} body Undefined for the world.
 * @param {import("./api.js").Triple} local
 */
function pointOn(body, local) {
    const point = new Vector3(...local);
    return body ? point.applyQuaternion(body.rotation).add(body.position) : point;
}

/**
 * @param {import("./world.js").World} world
 * @param {import("./lines.js").Lines} lines
 */
export function drawJoints(world, lines) {
    for (const { joint, a, b } of world.hidden.has("joints") ? [] : jointsInView(world)) {
        const [from, to] = [pointOn(a, joint.anchor_a), pointOn(b, joint.anchor_b)];
        const axis = new Vector3(...joint.axis).applyQuaternion(b ? b.rotation : new Quaternion());
        const reach = joint.kind === "hinge" || joint.kind === "slider" ? AXIS_METRES : MARK_METRES;
        lines.add(from, to, joint.kind === "rope" && from.distanceTo(to) < joint.length - TAUT_METRES ? SLACK : JOINT);
        lines.add(pointOn(a, a.shape.offset), from, SLACK);
        if (b && b.kind === "moving") {
            lines.add(pointOn(b, b.shape.offset), to, SLACK);
        }
        lines.add(to.clone().addScaledVector(axis, -reach), to, JOINT);
        lines.addPin([to.x, to.y, to.z], [axis.x, axis.y, axis.z], reach, JOINT);
    }
}
