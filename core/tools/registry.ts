// Every tool, one to a line.
export { SYNC_IK } from './sync-ik/tool.js';
export { CHECK } from './check/tool.js';
export { RETARGET } from './retarget/tool.js';
export { FOOT_LOCK } from './foot-lock/tool.js';
export { ADD_IK_BONES } from './add-ik-bones/tool.js';
export { LEG_BAKE } from './leg-bake/tool.js';
export { TRIM } from './trim/tool.js';
export { RESAMPLE } from './resample/tool.js';
export { INSPECT } from './inspect/tool.js';
export { CURVES } from './curves/tool.js';
export { ROOT_MOTION } from './root-motion/tool.js';
export { CLOSE_LOOP } from './close-loop/tool.js';
export { HAND_LOCK } from './hand-lock/tool.js';
export { FIX } from './fix/tool.js';
export { DESPIKE } from './despike/tool.js';
export { GROUND } from './ground/tool.js';
