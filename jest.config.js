export default {
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': '<rootDir>/test/support/transform.js' },
  roots: ['<rootDir>/test'],
  globalSetup: '<rootDir>/test/support/setup.js',
  testSequencer: '<rootDir>/test/support/sequencer.js',
  // Jest would keep one core back, which on a machine with two halves its speed.
  maxWorkers: '100%',
  testMatch: ['**/*.test.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  // A guard against hangs only. Speed is measured in bench/.
  testTimeout: 300_000,
};
