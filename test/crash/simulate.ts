// npm run crash:simulated [crashes] [first seed]
import { runCrashes } from './harness.js';

const [wanted = 1_000_000, firstSeed = 1] = process.argv.slice(2).map(Number);
const { crashes, seeds } = await runCrashes(wanted, firstSeed);
console.log(`${crashes} crashes on ${seeds} seeds from ${firstSeed}: no promise broken`);
