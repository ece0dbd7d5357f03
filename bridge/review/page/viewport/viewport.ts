import { isPosingLegs } from '../app/leg-editing.js';
import { store } from '../app/state.js';
import { el, fill } from '../ui/dom.js';
import { Camera } from './camera.js';
import { caption, legend, placeholder } from './captions.js';
import { Handles } from './handles.js';
import { JointPicker } from './joint-picker.js';
import { meshLender } from './mesh-lender.js';
import { listPanes } from './panes.js';
import { SceneRenderer } from './scene-renderer.js';

const ARRANGEMENT = [
  'shown',
  'preview',
  'refusal',
  'tool',
  'compare',
  'inGame',
  'solvesArms',
  'showsIk',
  'showsTrails',
  'picking',
] as const;
const LOOK = [
  'frame',
  'legEdits',
  'side',
  'isPosing',
  'isPreviewing',
  'showsMesh',
  'showsClay',
  'showsBones',
] as const;

/** The 3D view. It draws only when something has changed. */
export class Viewport {
  private readonly canvas = el('canvas', { role: 'img', 'aria-label': 'The take in 3D' });
  private readonly captions = { original: el('div'), preview: el('div') };
  private readonly panes = {
    original: el('div', 'pane original', this.captions.original),
    preview: el('div', 'pane preview', this.captions.preview),
  };
  private readonly legend = el('div', 'legend');
  private readonly cover = el('div', 'cover');
  readonly element = el(
    'div',
    'viewport',
    this.canvas,
    el('div', 'panes', this.panes.original, this.panes.preview),
    meshLender(),
    this.legend,
    this.cover,
  );
  readonly camera = new Camera(this.canvas, () => this.redraw());
  private readonly handles = new Handles(this.camera.lens);
  private readonly picker = new JointPicker(this.camera.lens);
  private readonly renderer?: SceneRenderer;
  private isDue = false;

  constructor() {
    const context = this.canvas.getContext('webgl2', { antialias: true });
    if (context) this.renderer = new SceneRenderer(this.canvas, context);
    this.panes.preview.append(this.handles.element);
    this.canvas.addEventListener('webglcontextrestored', () => this.redraw());
    new ResizeObserver(() => this.redraw()).observe(this.element);

    let source: string | undefined;
    store.watch(['shown', 'preview'], (state) => {
      const bounds = this.renderer?.put(state);
      if (bounds) this.camera.follow(bounds, state.shown!.row.source.id !== source);
      source = state.shown?.row.source.id;
    });
    store.watch(ARRANGEMENT, () => this.arrange());
    store.watch([...ARRANGEMENT, ...LOOK], () => this.redraw());
    store.watch(['isLoading'], ({ isLoading }) => (this.element.ariaBusy = String(isLoading)));
    store.watch(['shown', 'failure', 'listing', 'lost'], (state) =>
      fill(
        this.cover,
        placeholder(state) ??
          (!context &&
            el(
              'p',
              'placeholder',
              'This browser has no WebGL 2, so nothing can be drawn. The rest of the page works.',
            )),
      ),
    );
  }

  private arrange(): void {
    const { state } = store;
    const { shown } = state;
    const shownPanes = listPanes(state);
    for (const kind of ['original', 'preview'] as const) {
      this.panes[kind].hidden = !shownPanes.includes(kind);
      fill(this.captions[kind], shown && caption(kind, state, shown));
    }
    const pickedPane = this.renderer && JointPicker.findPane(state);
    if (pickedPane) this.panes[pickedPane].append(this.picker.element);
    else this.picker.element.remove();
    this.handles.element.hidden = !(this.renderer && isPosingLegs(state));
    fill(this.legend, ...(shown && this.renderer ? legend(state, shown, this.renderer.stage.cell) : []));
  }

  private redraw(): void {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() => {
      this.isDue = false;
      this.draw();
    });
  }

  private draw(): void {
    const { state } = store;
    const { clientWidth: width, clientHeight: height } = this.element;
    const panes = listPanes(state);
    if (width === 0 || height === 0) return;
    this.camera.setAspect(width / Math.max(panes.length, 1) / height);
    this.renderer?.draw(state, panes, this.camera.lens, width, height);
    if (this.picker.element.isConnected)
      this.picker.update(state, JointPicker.findPane(state)!, (drawn) => this.renderer!.findPlacement(drawn));
    if (!this.handles.element.hidden) this.handles.update(state, this.renderer!.findPlacement(state.shown!));
  }
}
