import js from '@eslint/js';
import globals from 'globals';
import { builtinModules } from 'node:module';
import typescript from 'typescript-eslint';

const OUTSIDE_CORE = {
  group: ['node:*', ...builtinModules.map((name) => `/${name}`), '**/bridge/**'],
  message: 'core/ also runs in the browser, so it knows no file, socket or editor.',
};
const SCHEMA_VALUES = {
  group: ['**/schemas/**'],
  allowTypeImports: true,
  message: 'core/ takes only types from schemas/. Validation belongs to the bridge.',
};

/** Each layer of core/ may import only those before it. */
const CORE_LAYERS = ['math', 'animation', 'humanoid', 'analysis', 'solvers', 'checks', 'pipeline', 'tools'];

function coreLayer(layer, index) {
  const above = CORE_LAYERS.slice(index + 1).map((name) => ({
    regex: `^(\\.\\./)+${name}/`,
    message: `core/${layer} lies below core/${name}.`,
  }));
  return {
    files: [`core/${layer}/**`],
    rules: {
      '@typescript-eslint/no-restricted-imports': [
        'error',
        { patterns: [OUTSIDE_CORE, SCHEMA_VALUES, ...above] },
      ],
      'no-restricted-globals': ['error', 'process', 'Buffer', 'fetch', 'window', 'document', 'console'],
    },
  };
}

/** Each layer of bridge/ may import only those before it. Folders of one layer do not import each other. */
const BRIDGE_LAYERS = [
  ['formats'],
  ['workspace'],
  ['wire'],
  ['operations'],
  ['findings'],
  ['http', 'review', 'mcp', 'api', 'install'],
  ['cli'],
];

function bridgeLayer(folders, index) {
  return folders.map((folder) => {
    const barred = BRIDGE_LAYERS.slice(index)
      .flat()
      .filter((name) => name !== folder);
    const patterns = barred.map((name) => ({
      regex: `^(\\.\\./)+${name}/`,
      message: `bridge/${folder} must not know bridge/${name}.`,
    }));
    const disk = {
      group: ['node:fs', 'node:fs/*'],
      message: 'A format goes from bytes to a scene and back. The disk belongs to the workspace.',
    };
    return {
      files: [`bridge/${folder}/**`],
      rules: {
        '@typescript-eslint/no-restricted-imports': [
          'error',
          { patterns: folder === 'formats' ? [disk, ...patterns] : patterns },
        ],
      },
    };
  });
}

export default typescript.config(
  { ignores: ['dist', 'out', '**/generated'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['core/**/*.ts', 'bridge/**/*.ts', 'bench/**/*.ts'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/consistent-type-imports': 'error',
    },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  CORE_LAYERS.map(coreLayer),
  BRIDGE_LAYERS.slice(0, -1).flatMap(bridgeLayer),
);
