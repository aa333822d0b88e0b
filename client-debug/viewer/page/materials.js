// The shaders. Bodies are instances of a few forms; the map is plain triangles.
import { DoubleSide, Matrix4, ShaderMaterial, Vector3 } from "./three.module.js";

export const SKY = "#26334b";
export const SUN = new Vector3(-0.3, -0.5, 0.85).normalize();

/** The uniforms that every material shares. */
export const shared = {
    sun: { value: SUN },
    fogEnd: { value: 500 },
    shadowView: { value: new Matrix4() },
    shadowDepths: { value: /** @type {unknown} */ (null) },
    shadowStrength: { value: 0 },
};

const LIGHT = `
    uniform vec3 sun;
    uniform float fogEnd, shadowStrength;
    uniform sampler2D shadowDepths;
    varying vec3 seen, shadowed;

    vec3 toWorld(vec3 direction) { return (vec4(direction, 0.0) * viewMatrix).xyz; }
    vec3 faceNormal() { return toWorld(normalize(cross(dFdx(seen), dFdy(seen)))); }

    float sunlight() {
        vec2 fromMiddle = abs(shadowed.xy - 0.5);
        float strength = shadowStrength * (1.0 - smoothstep(0.4, 0.5, max(fromMiddle.x, fromMiddle.y)));
        if (strength <= 0.0) return 1.0;
        float dark = 0.0;
        for (int i = 0; i < 4; i++) {
            vec2 offset = vec2(i < 2 ? -0.6 : 0.6, i == 0 || i == 2 ? -0.6 : 0.6) / 1024.0;
            vec4 caster = texture2D(shadowDepths, shadowed.xy + offset);
            dark += caster.b > 0.9 && caster.r + caster.g / 255.0 < shadowed.z - 0.002 ? 0.25 : 0.0;
        }
        return 1.0 - strength * dark;
    }

    vec3 lit(vec3 colour, vec3 normal) {
        return colour * (0.52 + 0.14 * normal.z + 0.07 * normal.x + 0.45 * max(dot(normal, sun), 0.0) * sunlight());
    }

    vec3 fogged(vec3 colour) {
        return mix(colour, vec3(0.149, 0.2, 0.294), smoothstep(fogEnd - 350.0, fogEnd, length(seen)));
    }

    // 1 within a pixel or so of where a coordinate reaches 0.
    float edge(vec3 coordinates) {
        vec3 pixels = coordinates / max(fwidth(coordinates), 1e-6);
        return 1.0 - smoothstep(0.3, 1.3, min(pixels.x, min(pixels.y, pixels.z)));
    }`;

const PLACE = `
    uniform mat4 shadowView;
    varying vec3 seen, shadowed;

    void place(vec3 point) {
        vec4 inView = modelViewMatrix * vec4(point, 1.0);
        seen = inView.xyz;
        shadowed = (shadowView * modelMatrix * vec4(point, 1.0)).xyz * 0.5 + 0.5;
        gl_Position = projectionMatrix * inView;
    }`;

// `size.w` pulls the halves of a sphere apart, into a capsule.
const BODY_VERTEX = `${PLACE}
    attribute vec3 centre, tint;
    attribute vec4 turn, size;
    varying vec3 colour, local, facing;

    vec3 turned(vec3 v) { return v + 2.0 * cross(turn.xyz, cross(turn.xyz, v) + turn.w * v); }

    void main() {
        colour = tint;
        local = position;
        facing = turned(normal);
        place(centre + turned(position * size.xyz + vec3(0.0, 0.0, sign(position.z) * size.w)));
    }`;

const BODY_FRAGMENT = `${LIGHT}
    varying vec3 colour, local, facing;

    void main() {
        vec3 normal = FORM == 0 ? faceNormal() : normalize(facing);
        float rim = 0.0, shade = 1.0;
        if (FORM == 1) {
            vec3 inset = 0.5 - abs(local);
            rim = edge(inset + step(inset, vec3(1e-4)) * 1e3);
        } else if (FORM == 2) {
            shade = local.x * local.y > 0.0 ? 1.0 : 0.8; // Quarters, to show the spin.
        }
        if (CLEAR == 1) {
            float glancing = 1.0 - abs(dot(normal, toWorld(normalize(seen))));
            float alpha = 0.09 + (FORM == 1 ? 0.06 : 0.55) * glancing * glancing + 0.75 * rim;
            gl_FragColor = vec4(fogged(colour), alpha);
        } else {
            gl_FragColor = vec4(fogged(lit(colour * shade * (1.0 - 0.3 * rim), normal)), 1.0);
        }
    }`;

/**
 * @param {string} vertexShader
 * @param {string} fragmentShader
 * @param {object} options
 */
function material(vertexShader, fragmentShader, options) {
    return new ShaderMaterial({ vertexShader, fragmentShader, uniforms: shared, extensions: { derivatives: true },
        side: DoubleSide, ...options });
}

/**
 * @param {string} form
 * @param {boolean} clear
 */
export function bodyMaterial(form, clear) {
    const defines = { FORM: form === "box" ? 1 : form === "sphere" || form === "cylinder" ? 2 : 0, CLEAR: Number(clear) };
    return material(BODY_VERTEX, BODY_FRAGMENT,
        { defines, transparent: clear, depthWrite: !clear, polygonOffset: clear, polygonOffsetFactor: -1, polygonOffsetUnits: -4 });
}

// Writes the depth in red and green, and 1 in blue to tell it from the background.
export const shadowMaterial = material(BODY_VERTEX, `
    void main() {
        float depth = gl_FragCoord.z * 255.0;
        gl_FragColor = vec4(floor(depth) / 255.0, fract(depth), 1.0, 1.0);
    }`, {});

// `paint` holds a colour, and which corner of its triangle the vertex is.
const MAP_VERTEX = `${PLACE}
    attribute vec4 paint;
    varying vec3 colour, corner;

    void main() {
        colour = paint.rgb / 255.0;
        corner = vec3(equal(vec3(paint.a), vec3(0.0, 1.0, 2.0)));
        place(position);
    }`;

export const mapMaterial = material(MAP_VERTEX, `${LIGHT}
    varying vec3 colour, corner;

    void main() {
        float line = edge(corner) * (1.0 - smoothstep(0.0, 0.35 * fogEnd, length(seen)));
        gl_FragColor = vec4(fogged(lit(colour * (1.0 + 0.22 * line), faceNormal())), 1.0);
    }`, {});

export const chosenMapMaterial = material(MAP_VERTEX, `${LIGHT}
    varying vec3 corner;

    void main() { gl_FragColor = vec4(1.0, 0.95, 0.8, 0.16 + 0.45 * edge(corner)); }`,
{ transparent: true, depthWrite: false, polygonOffset: true, polygonOffsetFactor: -1, polygonOffsetUnits: -4 });

export const waterMaterial = material(MAP_VERTEX, `${LIGHT}
    void main() { gl_FragColor = vec4(fogged(vec3(0.16, 0.5, 0.8)), 0.55); }`,
{ transparent: true, depthWrite: false, polygonOffset: true, polygonOffsetFactor: 2, polygonOffsetUnits: 8 });
