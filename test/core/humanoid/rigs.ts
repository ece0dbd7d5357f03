const UNREAL = { up: 'z', handedness: 'left', cmPerUnit: 1, scaling: 'per-axis' } as const;

/** Swapping Y and Z is a mirror, which also reverses the sense of a rotation. */
const swapped = {
  translation: ([x, y, z]) => [100 * x, 100 * z, 100 * y],
  rotation: ([x, y, z, w]) => [-x, -z, -y, w],
  scale: ([x, y, z]) => [x, z, y],
};

/** A glTF rig or take as Unreal has it after an import. It has no bind pose and no skins. */
export function inUnreal({ skeleton, clip }: any): any {
  const convert = ({ channel, values, ...track }) => {
    const width = channel === 'rotation' ? 4 : 3;
    const keys = Array.from({ length: values.length / width }, (_, key) =>
      values.slice(key * width, (key + 1) * width),
    );
    return { ...track, channel, values: Float32Array.from(keys.flatMap(swapped[channel])) };
  };
  return {
    space: UNREAL,
    fingerprint: 'unreal',
    skeleton: skeleton.map(({ name, parent, rest }) => ({
      name,
      parent,
      rest: Object.fromEntries(
        Object.entries(swapped).map(([channel, swap]) => [channel, swap(rest[channel])]),
      ),
    })),
    clip: clip && { ...clip, tracks: clip.tracks.map(convert) },
  };
}

/** The rig at rest with some bones turned. */
export function posed(rig, rotations) {
  const skeleton = rig.skeleton.map((bone) => ({
    ...bone,
    rest: { ...bone.rest, rotation: rotations[bone.name] ?? bone.rest.rotation },
  }));
  return { space: rig.space, skeleton };
}
