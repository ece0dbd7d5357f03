import { describeUnless } from '../../support/shared.js';
import { NO_BROWSER } from './browser.js';
import { basics } from './page/basics.js';
import { editor } from './page/editor.js';
import { findings } from './page/findings.js';
import { legs } from './page/legs.js';
import { list } from './page/list.js';
import { shareBrowser } from './page/session.js';
import { tools } from './page/tools.js';
import { views } from './page/views.js';
import { writing } from './page/writing.js';

// One file runs them all, so that they share one browser.
describeUnless(NO_BROWSER, 'the Review page in a browser', () => {
  shareBrowser();
  for (const suite of [basics, list, findings, tools, writing, legs, views, editor])
    describe(suite.name, suite);
});
