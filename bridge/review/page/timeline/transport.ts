import { round } from '../../../../core/math/scalar.js';
import { goTo, lastFrame, pause, playOrPause, step } from '../app/player.js';
import { store } from '../app/state.js';
import { bindField, choice } from '../app/controls.js';
import { button, el, fill } from '../ui/dom.js';
import { icon, type IconName } from '../ui/icons.js';

export function transport(cameraButtons: HTMLElement): HTMLElement {
  const key = (name: IconName, title: string, act: () => void): HTMLButtonElement =>
    button({ class: 'quiet', title }, act, icon(name));
  const play = button('play', playOrPause);
  const keys = [
    key('first', 'First frame (Home)', () => goTo(0)),
    key('back', 'Previous frame (←)', () => step(-1)),
    play,
    key('forward', 'Next frame (→)', () => step(1)),
    key('last', 'Last frame (End)', () => goTo(Infinity)),
  ];
  const frame = el('input', { type: 'number', class: 'frame', min: 0, 'aria-label': 'Frame' });
  const [length, clock] = [el('span', 'dim'), el('span', 'dim clock')];
  frame.addEventListener('focus', () => (pause(), frame.select()));
  const showFrame = bindField(
    frame,
    () => String(Math.floor(store.state.frame)),
    (text) => goTo(Number(text)),
  );

  store.watch(['isPlaying', 'shown'], (state) => {
    const isMoving = state.isPlaying && lastFrame(state) > 0;
    fill(play, icon(isMoving ? 'pause' : 'play'));
    play.title = `${isMoving ? 'Pause' : 'Play'} (Space)`;
    for (const control of [...keys, frame]) control.disabled = lastFrame(state) === 0;
    length.textContent = `/ ${lastFrame(state)}`;
  });
  store.watch(['frame', 'shown'], (state) => {
    const rate = state.shown?.metrics.grid.rate;
    showFrame();
    clock.textContent = rate ? `${(state.frame / rate).toFixed(2)} s · ${round(rate, 2)} fps` : '';
  });
  const speeds = choice('speed', 'Speed', [
    [0.25, '¼×'],
    [0.5, '½×'],
    [1, '1×'],
  ]);
  return el('div', 'transport', el('div', 'keys', ...keys), frame, length, speeds, clock, cameraButtons);
}
