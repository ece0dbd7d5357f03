/** What exporters call a clip that nobody named. Blender puts the object before it and the layer after it. */
const PLACEHOLDER =
  /^(|anim(ation)?[ _]?0*|armature(action)?|(.*\|)?(mixamo\.com|take ?0*1|unreal take)(\|(layer0|base ?layer))?)$/i;

/** What people should read for a clip: its own name, or its file's where that is an exporter's placeholder. */
export function displayName(clipName: string, fileName: string): string {
  return PLACEHOLDER.test(clipName) ? fileName : clipName;
}

/** The same, for a list of a file's clips. Among several, a placeholder follows the file's name to tell it apart. */
export function listedName(clipName: string, fileName: string, clipCount: number): string {
  const name = displayName(clipName, fileName);
  return clipCount > 1 && clipName !== '' && name !== clipName ? `${name} (${clipName})` : name;
}
