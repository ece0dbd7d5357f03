// Lets `npm start` and `npm test` be the first command on a fresh clone: installs what is missing, then builds.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const isInstalled = changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json');

if (!isInstalled) execSync('npm ci --include=dev --ignore-scripts', { stdio: 'inherit' });
execSync('npm run -s build', { stdio: 'inherit' });
