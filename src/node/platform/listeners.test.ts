import { expect, test } from 'vitest';
import { parseLsof, parseNetstat } from './listeners.ts';

// The samples are written after the two tools' manuals.

test('lsof: only what loopback reaches, at its own address', () => {
  const text = 'p7\nf20\ntIPv6\nn[::1]:5173\nf21\ntIPv4\nn*:3000\np8\nf3\ntIPv4\nn192.0.2.1:80\n';
  expect(parseLsof(text)).toEqual([
    { pid: 7, port: 5173, hosts: ['::1'] },
    { pid: 7, port: 3000, hosts: ['127.0.0.1'] },
  ]);
});

test('netstat: listeners, in any language', () => {
  const lines = [
    '  TCP    0.0.0.0:3000      0.0.0.0:0         ABHÖREN        12',
    '  TCP    127.0.0.1:3000    127.0.0.1:5120    HERGESTELLT    12',
    '  TCP    [::1]:5173        [::]:0            ABHÖREN        13',
    '  UDP    0.0.0.0:500       *:*                              14',
  ];
  expect(parseNetstat(lines.join('\r\n'))).toEqual([
    { pid: 12, port: 3000, hosts: ['127.0.0.1'] },
    { pid: 13, port: 5173, hosts: ['::1'] },
  ]);
});
