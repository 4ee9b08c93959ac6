import { resolve } from 'node:path';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import * as z from 'zod';
import { getIssueMessage } from '../../contract/issue-messages.ts';
import { LIMITS } from '../../contract/limits.ts';
import { messageOf } from '../../core/format.ts';
import { isLoopbackHost } from '../../core/loopback.ts';
import { completed } from './package-scripts.ts';
import { type CommandRecipe, type Found, PORT_PLACEHOLDER, portOf, type Recipe } from './recipe.ts';

export const LAUNCH_FILE = '.claude/launch.json';

const Word = z.union([z.string(), z.number(), z.boolean()], 'must be text').transform(String);

const Configuration = z.object({
  name: z.string().min(1),
  runtimeExecutable: z.string().min(1).optional(),
  runtimeArgs: z.array(Word).default([]),
  program: z.string().min(1).optional(),
  args: z.array(Word).default([]),
  port: z.int().min(1).max(65_535).optional(),
  cwd: z.string().default('.'),
  env: z.record(z.string(), Word).default({}),
  url: z.url().optional(),
  autoPort: z.boolean().optional(),
});

function loopbackUrl(text: string): URL {
  const url = new URL(text);
  if (url.protocol === 'http:' && isLoopbackHost(url.host)) return url;
  throw new Error('url must start with http://localhost, http://127.0.0.1 or http://[::1]');
}

function recipeOf(value: unknown, folder: string): Recipe {
  const entry = Configuration.parse(value, { error: getIssueMessage });
  const url = entry.url === undefined ? undefined : loopbackUrl(entry.url);
  const path = url ? url.pathname + url.search + url.hash : '/';
  const named = { name: entry.name, source: LAUNCH_FILE, path };
  const executable = entry.runtimeExecutable ?? (entry.program && 'node');
  if (!executable) {
    if (url) return { ...named, kind: 'url', url };
    throw new Error('it needs a runtimeExecutable, a program or a url');
  }

  const { PORT, ...env } = entry.env;
  const port = entry.port ?? (url?.port ? portOf(url) : Number(PORT) || undefined);
  const needsPort = entry.autoPort === false && port !== undefined;
  const expand = (text: string) => text.replace(/\$\{workspaceFolder\}/g, () => folder);
  // A port that is spelled out in the arguments must move with the server.
  const spelledOut = new RegExp(`(?<=^|^--port=|^(localhost|127.0.0.1|0.0.0.0)?:)${port}$`);
  const movable = (text: string) =>
    port && !needsPort ? text.replace(spelledOut, () => PORT_PLACEHOLDER) : text;
  const args = [...entry.runtimeArgs, ...(entry.program ? [entry.program] : []), ...entry.args];
  const recipe: CommandRecipe = {
    ...named,
    kind: 'command',
    words: [expand(executable), ...args.map(expand).map(movable)],
    cwd: entry.cwd.replace(/^\$\{workspaceFolder\}\/?/, '') || '.',
    env: Object.fromEntries(Object.entries(env).map(([name, text]) => [name, expand(text)])),
    port,
    needsPort,
    scripts: [],
  };
  return completed(recipe, resolve(folder, recipe.cwd));
}

const refused = (why: string): Found => ({ recipes: [], problems: [`${LAUNCH_FILE}${why}`] });

/** A wrong entry is told of, and does not hide the others. */
export function parseLaunchFile(text: string, folder: string): Found {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const file = parse(text, errors, options) as { configurations?: unknown } | null | undefined;
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split('\n').length;
    const what = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
    return refused(`, line ${line}: ${what.toLowerCase()}.`);
  }
  const entries = file === undefined ? [] : file?.configurations;
  if (!Array.isArray(entries)) return refused(' needs a list named "configurations".');
  if (entries.length > LIMITS.devServersPerFolder) {
    return refused(` can have at most ${LIMITS.devServersPerFolder} configurations.`);
  }

  const found: Found = { recipes: [], problems: [] };
  for (const [index, entry] of entries.entries()) {
    try {
      const recipe = recipeOf(entry, folder);
      if (found.recipes.some(({ name }) => name === recipe.name)) {
        throw new Error(`an earlier one is named "${recipe.name}" too`);
      }
      found.recipes.push(recipe);
    } catch (error) {
      found.problems.push(`${LAUNCH_FILE}, configuration ${index + 1}: ${messageOf(error)}.`);
    }
  }
  return found;
}
