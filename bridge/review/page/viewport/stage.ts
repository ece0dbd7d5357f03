import {
  DirectionalLight,
  Group,
  HemisphereLight,
  Mesh,
  PlaneGeometry,
  ShaderMaterial,
  ShadowMaterial,
  Vector2,
  Vector3,
  type Box3,
} from 'three';

const VERTEX_SHADER = `
  varying vec2 place;
  varying float away;
  void main() {
    place = (modelMatrix * vec4(position, 1.0)).xz;
    away = length(position.xz);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`;

const FRAGMENT_SHADER = `
  uniform vec2 travel;
  uniform float cell;
  varying vec2 place;
  varying float away;
  float lines(float size) {
    vec2 at = (place + travel) / size, pixel = fwidth(at);
    vec2 apart = abs(fract(at - 0.5) - 0.5) / pixel;
    return (1.0 - min(min(apart.x, apart.y), 1.0)) * (1.0 - smoothstep(0.08, 0.4, max(pixel.x, pixel.y)));
  }
  void main() {
    float fade = pow(1.0 - min(away, 1.0), 1.6);
    float ink = 0.13 + max(0.3 * lines(cell), 0.09 * lines(cell / 5.0));
    gl_FragColor = vec4(0.66, 0.72, 0.82, ink * fade);
  }`;

/** The lights and the floor. They stay put, and the grid slides under a body that travels. */
export class Stage {
  readonly group = new Group();
  private readonly key = new DirectionalLight('#fff4e6', 2.6);
  private readonly floor = new Group();
  private readonly uniforms = { travel: { value: new Vector2() }, cell: { value: 1 } };

  constructor() {
    const rim = new DirectionalLight('#b5ceff', 1.3);
    rim.position.set(-2, 1.2, -2.5);
    const fill = new DirectionalLight('#dfe8ff', 0.6);
    fill.position.set(-2, 0.5, 2);
    this.key.castShadow = true;
    this.key.shadow.mapSize.set(1024, 1024);
    this.key.shadow.radius = 3;

    const plane = new PlaneGeometry(2, 2, 24, 24).rotateX(-Math.PI / 2);
    const sheer = { transparent: true, depthWrite: false };
    const grid = new Mesh(
      plane,
      new ShaderMaterial({
        ...sheer,
        uniforms: this.uniforms,
        vertexShader: VERTEX_SHADER,
        fragmentShader: FRAGMENT_SHADER,
      }),
    );
    const shadow = new Mesh(plane, new ShadowMaterial({ ...sheer, opacity: 0.38 }));
    shadow.receiveShadow = true;
    shadow.scale.setScalar(0.4);
    [grid.renderOrder, shadow.renderOrder] = [-2, -1];
    this.floor.add(grid, shadow);
    this.group.add(new HemisphereLight('#d6e0f5', '#4a4d57', 1.15), this.key, rim, fill, this.floor);
  }

  /** The side of the grid's large squares, in metres. */
  get cell(): number {
    return this.uniforms.cell.value;
  }

  fit(bounds: Box3): void {
    const reach = bounds.min.clone().negate().max(bounds.max).length();
    this.floor.scale.setScalar(3.2 * reach);
    const decade = 10 ** Math.floor(Math.log10(reach / 1.5));
    this.uniforms.cell.value = reach / 1.5 >= 5 * decade ? 5 * decade : decade;
    this.key.position.copy(new Vector3(0.55, 1.5, 0.9).setLength(3 * reach));
    const { camera } = this.key.shadow;
    Object.assign(camera, {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      near: reach,
      far: 6 * reach,
    });
    camera.updateProjectionMatrix();
  }

  slideTo({ x, y, z }: Vector3): void {
    this.floor.position.y = -y;
    this.uniforms.travel.value.set(x % this.cell, z % this.cell);
  }
}
