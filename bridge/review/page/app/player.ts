import { clamp } from '../../../../core/math/scalar.js';
import { frameToTime } from '../analysis/clock.js';
import { store, type State } from './state.js';

export function lastFrame({ shown }: State): number {
  return shown ? shown.metrics.grid.frameCount - 1 : 0;
}

/** The clip's own time at the playhead. */
export function playheadTime({ shown, frame }: State): number {
  return shown ? frameToTime(shown.metrics, frame) : 0;
}

/** Stops on a frame. */
export function goTo(frame: number): void {
  store.set({ frame: clamp(Math.round(frame), 0, lastFrame(store.state)), isPlaying: false });
}

/** Past one end it wraps round to the other. */
export function step(frames: number): void {
  const count = lastFrame(store.state) + 1;
  goTo((((Math.round(store.state.frame) + frames) % count) + count) % count);
}

export function pause(): void {
  goTo(store.state.frame);
}

export function playOrPause(): void {
  if (store.state.isPlaying) pause();
  else store.set({ isPlaying: true });
}

export function runClock(): void {
  let request = 0;
  const tick = (before: number, now: number): void => {
    const { shown, frame, speed } = store.state;
    // A hidden tab gets no ticks, and should come back where it was.
    const seconds = Math.min(now - before, 250) / 1000;
    store.set({ frame: (frame + seconds * speed * shown!.metrics.grid.rate) % lastFrame(store.state) });
    // Requested after the viewport's own frame. In the other order the viewport would draw only every second frame.
    request = requestAnimationFrame((next) => tick(now, next));
  };
  store.watch(['isPlaying', 'shown'], (state) => {
    cancelAnimationFrame(request);
    if (state.isPlaying && lastFrame(state) > 0) request = requestAnimationFrame((now) => tick(now, now));
  });
}
