import { runHook } from './run.js';

void runHook();
