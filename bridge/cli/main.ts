import { declareAddIkBones } from './commands/add-ik-bones.js';
import { declareCheck } from './commands/check.js';
import { declareFootLock } from './commands/foot-lock.js';
import { declareInstallPlugin } from './commands/install-plugin.js';
import { declareLeg } from './commands/leg.js';
import { declareMcp } from './commands/mcp.js';
import { declareRetarget } from './commands/retarget.js';
import { declareReview } from './commands/review.js';
import { declareServe } from './commands/serve.js';
import { declareSyncIk } from './commands/sync-ik.js';
import { declareUndo } from './commands/undo.js';
import { runProgram } from './program.js';

await runProgram([
  declareSyncIk,
  declareCheck,
  declareReview,
  declareRetarget,
  declareFootLock,
  declareAddIkBones,
  declareLeg,
  declareUndo,
  declareInstallPlugin,
  declareServe,
  declareMcp,
]);
