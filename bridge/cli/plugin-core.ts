// The entry of the one-file core that the Unreal plugin carries.
import { declareServe } from './commands/serve.js';
import { runProgram } from './program.js';

void runProgram([declareServe]);
