// Builds the package when npm installs or packs it. Under `npm install -g <git URL>`, npm passes `--global` on to
// the clone's own install, which then links the clone where the package belongs and leaves out the build tools.
import { execSync } from 'node:child_process';

const isOn = (flag) => process.env[`npm_config_${flag}`] === 'true';
const isGlobalFromGit = isOn('global') && process.env._PACOTE_NO_PREPARE_ !== undefined;

if (isGlobalFromGit && !isOn('install_links')) {
  console.error('npm would leave a broken link in place of TakeForge. Run it again with --install-links.');
  process.exit(1);
}
if (isGlobalFromGit) execSync('npm ci --include=dev --ignore-scripts --global=false', { stdio: 'inherit' });
execSync('npm run -s build', { stdio: 'inherit' });
