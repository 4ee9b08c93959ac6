import { expect, test } from 'vitest';
import { isFromOutsider } from './github.ts';

const outsider = { author_association: 'CONTRIBUTOR', user: { id: 1 } };
const member = { author_association: 'MEMBER', user: { id: 2 } };

test.each([
  ['issues.opened', { issue: outsider }, true],
  ['issues.opened', { issue: member }, false],
  ['issues.opened', { issue: outsider, repository: { private: true } }, false],
  ['issue_comment.created', { issue: member, comment: outsider }, true],
  ['issue_comment.created', { issue: outsider, comment: member }, false],
  ['issues.labeled', { issue: outsider, action: 'labeled', sender: member.user }, false],
  ['issues.labeled', { issue: outsider, action: 'labeled', sender: outsider.user }, true],
  ['star.created', {}, true],
  ['push', {}, false],
])('%s with %j is from an outsider: %s', (event, payload, expected) => {
  expect(isFromOutsider(event, { repository: { private: false }, ...payload })).toBe(expected);
});
