export default {
  preset: 'ts-jest/presets/default-esm',
  roots: ['<rootDir>/test'],
  globalSetup: '<rootDir>/test/support/setup.js',
  testMatch: ['**/*.test.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  // A guard against hangs only. Speed is measured in bench/.
  testTimeout: 300_000,
};
