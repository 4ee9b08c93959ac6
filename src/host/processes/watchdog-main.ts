// Ends the host's process trees when its pipe closes, which happens however the host dies.
// A busy `claude` would otherwise go on calling tools with nobody watching.
import { createInterface } from 'node:readline';
import { endTree, recordRootExit } from './process-tree.ts';
import type { ProcessTree } from './tree-members.ts';

let trees: ProcessTree[] = [];
for await (const line of createInterface({ input: process.stdin })) {
  trees = JSON.parse(line) as ProcessTree[];
}
// With the host gone, init reaps the roots, and their pids can be reused.
for (const tree of trees) recordRootExit(tree);
await Promise.allSettled(trees.map(endTree));
