const KINDS = ['input', 'output', 'cacheRead', 'cacheWrite'] as const;

export type TokenCounts = Record<(typeof KINDS)[number], number>;

export const NO_TOKENS: TokenCounts = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

/** Applies `operator` to each kind of token. */
export const combineTokens = (
  a: TokenCounts,
  b: TokenCounts,
  operator: (a: number, b: number) => number,
) => Object.fromEntries(KINDS.map((kind) => [kind, operator(a[kind], b[kind])])) as TokenCounts;

export const addTokens = (a: TokenCounts, b: TokenCounts) => combineTokens(a, b, (x, y) => x + y);

export const subtractTokens = (a: TokenCounts, b: TokenCounts) =>
  combineTokens(a, b, (x, y) => x - y);

export const sumTokens = (tokens: TokenCounts): number =>
  KINDS.reduce((sum, kind) => sum + tokens[kind], 0);
