import { clamp, lerp } from '../../../../core/math/scalar.js';
import { store, type State } from './state.js';

export function lastFrame({ shown }: State): number {
  return shown ? shown.study.times.length - 1 : 0;
}

/** The clip's own time at the playhead. */
export function timeOf({ shown, frame }: State): number {
  const times = shown?.study.times ?? [0];
  const whole = Math.floor(frame);
  return lerp(times[whole], times[whole + 1] ?? times[whole], frame - whole);
}

/** Stops on a frame. */
export function goTo(frame: number): void {
  store.set({ frame: clamp(Math.round(frame), 0, lastFrame(store.state)), isPlaying: false });
}

/** Past one end it comes round to the other, as a cycle does. */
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
    store.set({ frame: (frame + seconds * speed * shown!.study.frameRate) % lastFrame(store.state) });
    // After the viewport has asked for its own turn. The other way round it would draw only every second frame.
    request = requestAnimationFrame((next) => tick(now, next));
  };
  store.watch(['isPlaying', 'shown'], (state) => {
    cancelAnimationFrame(request);
    if (state.isPlaying && lastFrame(state) > 0) request = requestAnimationFrame((now) => tick(now, now));
  });
}
