import path from 'node:path';
import { int, longTail, pick, random, times } from './random.ts';
import { code, FILES, noun, statement, task } from './text.ts';

export function bashCall() {
  const failed = random() < 0.08;
  const suite = noun();
  const line = () => `✔ ${task()} (${int(1, 400)}ms)`;
  const stdout = times(longTail(14, 1.1, 500), line).join('\n');
  const content = failed ? `Exit code 1\n${stdout}\n✖ ${task()}` : stdout;
  return {
    name: 'Bash',
    input: { command: `npm test -- ${suite}`, description: `Run the ${suite} tests` },
    result: { content, is_error: failed },
    toolUseResult: failed
      ? `Error: ${content}`
      : { stdout, stderr: '', interrupted: false, isImage: false, noOutputExpected: false },
  };
}

export function readCall(cwd) {
  const filePath = path.join(cwd, pick(FILES));
  const lines = code(longTail(48, 0.9, 1500));
  return {
    name: 'Read',
    input: { file_path: filePath },
    result: { content: lines.map((line, i) => `${i + 1}\t${line}`).join('\n') },
    toolUseResult: {
      type: 'text',
      file: {
        filePath,
        content: lines.join('\n'),
        numLines: lines.length,
        startLine: 1,
        totalLines: lines.length,
      },
    },
  };
}

export function editCall(cwd) {
  const filePath = path.join(cwd, pick(FILES));
  const lines = code(6 + longTail(40, 0.8, 800));
  const at = int(1, lines.length - 5);
  const removed = lines.slice(at, at + int(1, 3));
  const added = times(int(1, 6), statement);
  const [oldString, newString] = [removed.join('\n'), added.join('\n')];
  const hunk = {
    oldStart: at,
    oldLines: removed.length + 2,
    newStart: at,
    newLines: added.length + 2,
    lines: [
      ` ${lines[at - 1]}`,
      ...removed.map((line) => `-${line}`),
      ...added.map((line) => `+${line}`),
      ` ${lines[at + removed.length]}`,
    ],
  };
  return {
    name: 'Edit',
    input: {
      replace_all: false,
      file_path: filePath,
      old_string: oldString,
      new_string: newString,
    },
    result: { content: `The file ${filePath} has been updated successfully.` },
    toolUseResult: {
      filePath,
      oldString,
      newString,
      originalFile: lines.join('\n'),
      structuredPatch: [hunk],
      userModified: false,
      replaceAll: false,
    },
  };
}
