import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { getErrorReason } from '../../core/format.ts';
import { readJson, readText } from '../../node/files.ts';
import { upFrom } from '../folders/resolve.ts';
import { type CommandRecipe, type Found, PORT_PLACEHOLDER } from './recipe.ts';

interface Manifest {
  packageManager?: unknown;
  scripts?: Record<string, unknown>;
}

const LOCK_FILES = {
  pnpm: ['pnpm-lock.yaml', 'pnpm-workspace.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
  npm: ['package-lock.json', 'npm-shrinkwrap.json'],
};
const MANAGERS = Object.keys(LOCK_FILES) as (keyof typeof LOCK_FILES)[];

/** Best first. */
const SERVING_SCRIPTS = ['dev', 'develop', 'start', 'serve', 'preview', 'storybook', 'docs:dev'];

/** Tools that take their port from `--port`, and from PORT not at all or only second. */
const TAKES_PORT_FLAG = new RegExp(
  `^(\\w+=\\S* |cross-env |npx )*(${[
    'vite(?! (build|optimize))',
    '(astro|vitepress|next|nuxt|nuxi|storybook|react-router|wrangler) dev',
    'astro preview',
    '(ng|webpack|vue-cli-service) serve',
    'docusaurus start',
    'gatsby develop',
    'webpack-dev-server',
  ].join('|')})( |$)`,
);

const manifestIn = (folder: string) => readJson<Manifest>(join(folder, 'package.json'));

/** In a monorepo, a folder further up names it. */
function packageManager(folder: string): string {
  for (const each of upFrom(folder)) {
    const declared = String(manifestIn(each)?.packageManager).split('@')[0];
    const found =
      MANAGERS.find((name) => name === declared) ??
      MANAGERS.find((name) => LOCK_FILES[name].some((file) => existsSync(join(each, file))));
    if (found) return found;
    if (existsSync(join(each, '.git'))) break;
  }
  return 'npm';
}

/** Adds the package scripts that the command runs, and the port for a tool that ignores PORT. */
export function completed(recipe: CommandRecipe, cwd: string): CommandRecipe {
  const [program, ...args] = recipe.words;
  const tool = basename(program).replace(/\.(cmd|exe)$/, '');
  const name = MANAGERS.some((each) => each === tool) && args[args[0] === 'run' ? 1 : 0];
  const bodies = (name && manifestIn(cwd)?.scripts) || {};
  const scripts = [`pre${name}`, `${name}`, `post${name}`].flatMap((each) => {
    const body = bodies[each];
    return typeof body === 'string' ? `${each}: ${body}` : [];
  });

  const body = bodies[`${name}`];
  // Further arguments reach only a script's last command.
  const last = typeof body === 'string' ? body.split(/&&|;/).at(-1) : [tool, ...args].join(' ');
  const isTold = args.some((arg) => arg.includes(PORT_PLACEHOLDER));
  const wantsFlag = TAKES_PORT_FLAG.test(last?.trim() ?? '') && !/[|&>]/.test(last ?? '');
  if (recipe.needsPort || isTold || !wantsFlag) return { ...recipe, scripts };
  const separator = tool === 'npm' && !args.includes('--') ? ['--'] : [];
  return { ...recipe, scripts, words: [...recipe.words, ...separator, '--port', PORT_PLACEHOLDER] };
}

export function detectScripts(folder: string): Found {
  let scripts: Manifest['scripts'];
  try {
    const text = readText(join(folder, 'package.json')) ?? '{}';
    scripts = (JSON.parse(text) as Manifest | null)?.scripts;
  } catch (error) {
    return { recipes: [], problems: [`package.json cannot be read: ${getErrorReason(error)}.`] };
  }
  const variants = Object.keys(scripts ?? {}).filter((name) => /^dev[:-]/.test(name));
  const names = [...SERVING_SCRIPTS, ...variants].filter(
    (name) => typeof scripts?.[name] === 'string',
  );
  const manager = packageManager(folder);
  const recipes = names.map((name) =>
    completed(
      {
        kind: 'command',
        name,
        source: 'package.json',
        path: '/',
        words: [manager, 'run', name],
        cwd: '.',
        env: {},
        port: undefined,
        needsPort: false,
        scripts: [],
      },
      folder,
    ),
  );
  return { recipes, problems: [] };
}
