import { Parser } from 'marked';
import { expect, test } from 'vitest';
import type { Item } from '../../contract/items.ts';
import { itemMatcher } from '../item-matcher.ts';
import { lexInline } from './lex.ts';

const renderInline = (source: string) => Parser.parseInline(lexInline(source));

test.each([
  'HEAD~1 and HEAD~2',
  'from ~5 ms to 10~20 ms',
  '$a*b + c*d$',
  '$a^* + b^*$ and $$\\{x\\}_{1} \\\\ {y}_{2}$$',
  '\\(x^* \\cdot y^*\\) and \\[ z \\]',
  'a*b + c*d, x**2 + y**2',
  'src/*.ts and test/*.ts and lib/**/*.js',
  '__init__.py',
  'a noncharacter \ufdd0 stays',
])('%s is displayed as written', (source) => {
  expect(renderInline(source)).toBe(source);
});

test.each([
  ['~~old~~ *new* __two words__', '<del>old</del> <em>new</em> <strong>two words</strong>'],
  [
    '**$5** or **$10**, *$HOME*/$USER',
    '<strong>$5</strong> or <strong>$10</strong>, <em>$HOME</em>/$USER',
  ],
  [
    '**F**ast **$a*b$** **src/**.',
    '<strong>F</strong>ast <strong>$a*b$</strong> <strong>src/</strong>.',
  ],
  ['`a*b~c` \\~ \\[1\\]', '<code>a*b~c</code> ~ [1]'],
  ['[a~b](https://example.com/~a)', '<a href="https://example.com/~a">a~b</a>'],
  ['**注意：**这是。**重点**。', '<strong>注意：</strong>这是。<strong>重点</strong>。'],
  ['これは**「重要」**です', 'これは<strong>「重要」</strong>です'],
  ['**`code`**를 **(예)**는', '<strong><code>code</code></strong>를 <strong>(예)</strong>는'],
])('%s keeps its markup', (source, expectedHtml) => {
  expect(renderInline(source)).toBe(expectedHtml);
});

test.each([
  ['**quick brown** fox', 'quick brown fox', true],
  ['- see [the guide](https://example.com/a_(b)) first', 'guide first', true],
  ['| call `get_name()` now |\n| - |', 'call get_name() now', true],
  ['snake_case', 'snakecase', false],
])('Find in %j for %j gives %s', (text, query, isMatch) => {
  const item: Item = { id: 'id', kind: 'assistant', text, at: 0 };
  expect(itemMatcher(query)(item)).toBe(isMatch);
});
