/** The grammars on offer, each with the other names that a fence may give it. */
const ALIASES = {
  c: 'h',
  cpp: 'c++ cc hpp',
  csharp: 'c# cs',
  css: '',
  diff: 'patch',
  docker: 'dockerfile',
  go: 'golang',
  html: 'vue svelte',
  ini: 'properties env dotenv',
  java: '',
  json: 'jsonc json5 jsonl',
  kotlin: 'kt kts',
  lua: '',
  make: 'makefile',
  markdown: 'md',
  php: '',
  powershell: 'ps1 pwsh',
  python: 'py',
  ruby: 'rb',
  rust: 'rs',
  shellscript: 'sh bash zsh shell console',
  sql: '',
  swift: '',
  toml: '',
  // It reads JavaScript as well, which saves a grammar of the same size.
  tsx: 'js javascript jsx mjs cjs',
  typescript: 'ts mts cts',
  xml: 'svg',
  yaml: 'yml',
};

export type Language = keyof typeof ALIASES;

const BY_NAME = new Map(
  Object.entries(ALIASES).flatMap(([language, aliases]) =>
    [language, ...(aliases.match(/\S+/g) ?? [])].map((name) => [name, language as Language]),
  ),
);

export const languageNamed = (name: string) => BY_NAME.get(name.toLowerCase());
