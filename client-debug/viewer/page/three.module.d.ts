// The types of what the page uses from three.js r111. Debian's package has none.

type Numbers = ArrayLike<number>;

export const DoubleSide: number, DynamicDrawUsage: number, NearestFilter: number, VertexColors: number;

export class Vector3 {
    constructor(x?: number, y?: number, z?: number);
    x: number; y: number; z: number;
    set(x: number, y: number, z: number): this;
    setZ(z: number): this;
    setLength(length: number): this;
    clone(): Vector3;
    copy(v: Vector3): this;
    add(v: Vector3): this;
    sub(v: Vector3): this;
    multiply(v: Vector3): this;
    cross(v: Vector3): this;
    addScaledVector(v: Vector3, scale: number): this;
    multiplyScalar(scale: number): this;
    lerpVectors(a: Vector3, b: Vector3, share: number): this;
    applyQuaternion(q: Quaternion): this;
    project(camera: Camera): this;
    unproject(camera: Camera): this;
    normalize(): this;
    length(): number;
    distanceTo(v: Vector3): number;
    equals(v: Vector3): boolean;
    fromArray(array: Numbers, at?: number): this;
    toArray(array: Numbers, at: number): void;
}

export class Quaternion {
    constructor(x?: number, y?: number, z?: number, w?: number);
    clone(): Quaternion;
    copy(q: Quaternion): this;
    multiply(q: Quaternion): this;
    multiplyQuaternions(a: Quaternion, b: Quaternion): this;
    slerp(q: Quaternion, share: number): this;
    conjugate(): this;
    fromArray(array: Numbers, at?: number): this;
    toArray(array: Numbers, at: number): void;
}

export class Matrix4 {
    multiplyMatrices(a: Matrix4, b: Matrix4): this;
}

export class Color {
    constructor(style: string);
    toArray(array: Numbers, at: number): void;
}

export class Ray {
    constructor(origin: Vector3, direction: Vector3);
    origin: Vector3; direction: Vector3;
    clone(): Ray;
    distanceSqToPoint(point: Vector3): number;
    intersectTriangle(a: Vector3, b: Vector3, c: Vector3, frontOnly: boolean, hit: Vector3): Vector3 | null;
}

export class BufferAttribute {
    constructor(array: Numbers, itemSize: number);
    array: Numbers; count: number; needsUpdate: boolean; updateRange: { count: number };
}

export class InstancedInterleavedBuffer {
    constructor(array: Float32Array, stride: number);
    array: Float32Array; needsUpdate: boolean;
    setUsage(usage: number): this;
}

export class InterleavedBufferAttribute {
    constructor(buffer: InstancedInterleavedBuffer, itemSize: number, offset: number);
    readonly isInterleavedBufferAttribute: true;
}

export class BufferGeometry {
    index: BufferAttribute | null;
    attributes: Record<string, BufferAttribute>;
    boundingSphere: { center: Vector3, radius: number };
    setIndex(index: BufferAttribute | null): void;
    setAttribute(name: string, attribute: BufferAttribute | InterleavedBufferAttribute): this;
    setDrawRange(start: number, count: number): void;
    rotateX(angle: number): this;
    computeVertexNormals(): void;
    computeBoundingSphere(): void;
    dispose(): void;
}

export class InstancedBufferGeometry extends BufferGeometry { maxInstancedCount: number; }
export class BoxBufferGeometry extends BufferGeometry { constructor(x: number, y: number, z: number); }
export class SphereBufferGeometry extends BufferGeometry { constructor(radius: number, sectors: number, bands: number); }
export class CylinderBufferGeometry extends BufferGeometry { constructor(top: number, bottom: number, height: number, sectors: number); }

export class Material { readonly isMaterial: true; }
export class ShaderMaterial extends Material { constructor(options: object); }
export class LineBasicMaterial extends Material { constructor(options: object); }

export class Object3D {
    position: Vector3; up: Vector3; visible: boolean; frustumCulled: boolean; renderOrder: number;
    parent: Object3D | null; children: Object3D[];
    layers: { set(layer: number): void, enable(layer: number): void };
    add(...objects: Object3D[]): this;
    remove(object: Object3D): this;
    lookAt(point: Vector3): void;
    updateMatrixWorld(): void;
}

export class Group extends Object3D { }
export class Scene extends Object3D { overrideMaterial: Material | null; }

export class Mesh<Geometry extends BufferGeometry> extends Object3D {
    constructor(geometry: Geometry, material: Material);
    geometry: Geometry;
}

export class LineSegments extends Mesh<BufferGeometry> { }

export class Camera extends Object3D {
    near: number; far: number; projectionMatrix: Matrix4; matrixWorldInverse: Matrix4;
    updateProjectionMatrix(): void;
}

export class PerspectiveCamera extends Camera {
    constructor(degrees: number, aspect: number, near: number, far: number);
    aspect: number;
    setViewOffset(fullWidth: number, fullHeight: number, x: number, y: number, width: number, height: number): void;
}

export class OrthographicCamera extends Camera {
    constructor(left: number, right: number, top: number, bottom: number, near: number, far: number);
}

export class WebGLRenderTarget {
    constructor(width: number, height: number, options: object);
    texture: unknown;
}

export class WebGLRenderer {
    constructor(options: { canvas: HTMLCanvasElement, antialias: boolean });
    setClearColor(style: string): void;
    setSize(width: number, height: number, setStyle: boolean): void;
    setRenderTarget(target: WebGLRenderTarget | null): void;
    render(scene: Scene, camera: Camera): void;
}
