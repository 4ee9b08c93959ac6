// Long answers, the same on every run.

/** `start`, then numbered pieces up to `bytes`. */
function fill(bytes: number, start: string, piece: (n: number) => string): string {
  let text = start;
  for (let n = 1; text.length < bytes; n++) text += piece(n);
  return text;
}

const codeLines = (n: number) => `export async function load${n}(id: string): Promise<Order[]> {
  // Orders that were cancelled are left out.
  const rows = await db.query('select * from orders where id = ?', [id, ${n}]);
  return rows.filter((row) => row.state !== 'cancelled').map(toOrder);
}
`;

const listItem = (n: number) =>
  `- Check **step ${n}** against \`orders.ts\` and note what differs\n`;
const tableRow = (n: number) => `| \`orders/${n}.ts\` | ${n * 7} | Reads the **ledger** twice |\n`;
const TABLE_HEAD = '| File | Lines | Finding |\n| --- | ---: | --- |\n';

const section = (n: number) => `## Part ${n}: loading the orders

The loader reads each order **once** and keeps it in \`cache\`, so a second call costs nothing. \
It follows [the guide](https://example.com/guide) except where a row is *cancelled*: those are \
dropped before they reach the ledger, which is why the totals in part ${n} differ.

${[1, 2, 3, 4].map(listItem).join('')}
\`\`\`ts
${[n, n + 1, n + 2].map(codeLines).join('\n')}\`\`\`

${TABLE_HEAD}${[1, 2, 3].map(tableRow).join('')}
`;

/** Prose, lists, tables and code; about half of it is code. */
export const mixedAnswer = (bytes: number) => fill(bytes, '', section);

export const ONE_BLOCK = {
  table: (bytes: number) => fill(bytes, TABLE_HEAD, tableRow),
  list: (bytes: number) => fill(bytes, '', listItem),
  'code block': (bytes: number) => `${fill(bytes, '```ts\n', codeLines)}\`\`\`\n`,
};
