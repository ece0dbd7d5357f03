import assert from 'node:assert';
import { widthOf } from '../../core/animation/clip.js';

export function checkScene({ space, skeleton, clips }) {
  assert(space.cmPerUnit > 0 && space.cmPerUnit < Infinity, 'no unit');
  skeleton.forEach(({ name, parent, rest }, bone) => {
    assert(
      typeof name === 'string' && parent >= -1 && parent < bone,
      'a bone without a name or an earlier parent',
    );
    assert(Object.values(rest).flat().every(Number.isFinite), 'a rest that is not finite');
  });
  for (const { tracks, curves = [], markers = [], frameRate = 30 } of clips) {
    assert(frameRate > 0 && frameRate < Infinity, 'no frame rate');
    assert(
      tracks.every(({ bone }) => skeleton[bone]),
      'a track without a bone',
    );
    assert(
      markers.every(({ seconds }) => Number.isFinite(seconds)),
      'a marker without a time',
    );
    [...tracks, ...curves].forEach(checkKeys);
  }
}

function checkKeys({ channel, interpolation, times, values }) {
  const width = (channel ? widthOf(channel) : 1) * (interpolation === 'cubic' ? 3 : 1);
  assert(times.length > 0 && values.length === times.length * width, 'keys are missing');
  assert(
    times.every((time, key) => Number.isFinite(time) && !(time < times[key - 1])),
    'times that do not rise',
  );
  assert(values.every(Number.isFinite), 'a key that is not finite');
}

export function checkFigures(report) {
  JSON.stringify(report, (field, value) => {
    assert(typeof value !== 'number' || Number.isFinite(value), `the check reports ${value} as ${field}`);
    assert(
      !/\b(NaN|Infinity) (cm|°)/.test(typeof value === 'string' ? value : ''),
      `the check says "${value}"`,
    );
    return value;
  });
}
