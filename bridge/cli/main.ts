import { declareInit } from './commands/init.js';
import { declareInstallPlugin } from './commands/install-plugin.js';
import { declareLegExtract } from './commands/leg-extract.js';
import { declareMcp } from './commands/mcp.js';
import { declareReview } from './commands/review.js';
import { declareRun } from './commands/run.js';
import { declareServe } from './commands/serve.js';
import { declareTools } from './commands/tools.js';
import { declareUndo } from './commands/undo.js';
import { runProgram } from './program.js';

void runProgram([
  declareTools,
  declareRun,
  declareLegExtract,
  declareReview,
  declareUndo,
  declareInit,
  declareInstallPlugin,
  declareServe,
  declareMcp,
]);
