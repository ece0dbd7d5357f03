/** MikuMikuDance's standard bone names, in the words of other rigs. One that contains another comes before it. */
const WORDS: Readonly<Record<string, string>> = {
  全ての親: 'root',
  腰キャンセル: 'helper',
  上半身: 'spine',
  下半身: 'pelvis',
  つま先: 'toe',
  足先EX: 'def toe',
  足先: 'toe',
  足首: 'ankle',
  手首: 'wrist',
  親指: 'thumb',
  人差し指: 'index',
  人差指: 'index',
  人指: 'index',
  中指: 'middle',
  薬指: 'ring',
  小指: 'little',
  肩P: 'helper',
  肩C: 'helper',
  ダミー: 'helper',
  ひざ: 'knee',
  ひじ: 'elbow',
  膝: 'knee',
  肘: 'elbow',
  足: 'thigh',
  肩: 'clavicle',
  腕: 'upper arm',
  首: 'neck',
  頭: 'head',
  捩: 'twist',
  先: 'end',
  左: 'left',
  右: 'right',
};
const KNOWN = new RegExp(Object.keys(WORDS).join('|'), 'g');
/** Kana, half-width kana and kanji. Unicode's script classes would take a millisecond to compile. */
const JAPANESE = /[\u3040-\u30ff\uff66-\uff9f\u3400-\u9fff]/;

/** A name with its MMD words in English. A leg's `D` bones, which carry the skin, are called `def` as Rigify's are. */
export function translateMmd(name: string): string {
  if (!JAPANESE.test(name)) return name;
  return name
    .normalize('NFKC')
    .replace(KNOWN, (word) => ` ${WORDS[word]} `)
    .replace(/ D(?![A-Za-z])/, ' def ');
}
