import fc from 'fast-check';
import { patchJson } from '../../../bridge/formats/json-patch.js';

const patched = (text, change) => {
  const before = JSON.parse(text);
  return patchJson(Buffer.from(text), before, change(before)).toString();
};

test('what is untouched keeps its spelling', () => {
  const text = '{ "big": 12345678901234567890, "9": 1.0, "list": [ {"a": 1e3, "b": "}\\"]"} ] }';
  expect(patched(text, (json) => ({ ...json, list: [{ ...json.list[0], b: 'é' }] }))).toBe(
    text.replace('"}\\"]"', '"é"'),
  );
});

test('new entries follow the layout of the file', () => {
  const print = (json) => JSON.stringify(json, null, '\t').replaceAll('\n', '\r\n');
  const change = (json) => ({ ...json, list: [...json.list, { b: [2] }], added: { c: 3 } });
  expect(patched(print({ list: [{ a: 1 }] }), change)).toBe(print(change({ list: [{ a: 1 }] })));
});

test('any document can be patched into any other', () => {
  const key = fc.constantFrom('a', 'b', 'c', '"', 'é{', 'constructor');
  const { object } = fc.letrec((tie) => ({
    object: fc.dictionary(key, tie('value'), { maxKeys: 4 }),
    value: fc.oneof(
      { maxDepth: 3 },
      fc.integer(),
      key,
      fc.constantFrom(null, true),
      fc.array(tie('value'), { maxLength: 3 }),
      tie('object'),
    ),
  }));
  fc.assert(
    fc.property(object, object, fc.constantFrom(0, 2), (before, after, indent) => {
      expect(JSON.parse(patched(JSON.stringify(before, null, indent), () => after))).toEqual(
        JSON.parse(JSON.stringify(after)),
      );
    }),
    { seed: 3, numRuns: 500 },
  );
});
