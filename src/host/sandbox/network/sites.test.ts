import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { canonical, isLoopback, isPublic } from '../../../node/ip-addresses.ts';
import { PRESET_SITES } from './presets.ts';
import { gitRequest, webAddressOf } from './repositories.ts';
import { checkSites, covers, formatSite, parseSite, parseTarget, siteFor } from './sites.ts';
import { proxyFor } from './upstream-proxy.ts';

const byte = fc.nat(255);
const port = fc.integer({ min: 1, max: 65_535 });
const only = fc.constant;
const between = (min, max) => fc.integer({ min, max });
const privateBytes = fc.oneof(
  fc.tuple(fc.constantFrom(0, 10, 127), byte, byte, byte),
  fc.tuple(only(100), between(64, 127), byte, byte),
  fc.tuple(only(169), only(254), byte, byte),
  fc.tuple(only(172), between(16, 31), byte, byte),
  fc.tuple(only(192), only(168), byte, byte),
  fc.tuple(between(224, 255), byte, byte, byte),
);
const publicBytes = fc.tuple(between(11, 99), byte, byte, byte);
const hexPairs = ([a, b, c, d]) => `${(a * 256 + b).toString(16)}:${(c * 256 + d).toString(16)}`;

describe('addresses', () => {
  it('classes an IPv4 address alike however IPv6 wraps it', async () => {
    const wrapped = (bytes) => [
      bytes.join('.'),
      `::ffff:${bytes.join('.')}`,
      `0:0:0:0:0:FFFF:${hexPairs(bytes)}`,
      `64:ff9b::${hexPairs(bytes)}`,
    ];
    await fc.assert(
      fc.property(privateBytes, publicBytes, (inner, outer) => {
        expect(wrapped(inner).filter(isPublic)).toEqual([]);
        expect(wrapped(outer).filter(isPublic)).toEqual(wrapped(outer));
      }),
    );
  });

  it('takes only global IPv6 addresses for public', async () => {
    await fc.assert(
      fc.property(fc.ipV6(), (a) => !isPublic(a) || /^([23]\w{3}|64):|\./.test(canonical(a))),
    );
    const special =
      '::,::1,::10.0.0.1,fe80::1%eth0,fd00::1,ff02::1,2002:a00:1::,2001::1,2001:db8::1';
    expect(special.split(',').filter(isPublic)).toEqual([]);
    expect(['2606:4700::1', '172.32.0.1', '100.128.0.1'].every(isPublic)).toBe(true);
    expect(['localhost', 'a.localhost', '127.9.9.9', '0.0.0.0', '::1'].every(isLoopback)).toBe(
      true,
    );
    expect(['notlocalhost', 'localhost.example', '128.0.0.1'].some(isLoopback)).toBe(false);
  });
});

describe('sites', () => {
  it('reads every spelling of an IPv4 address as that address', async () => {
    await fc.assert(
      fc.property(fc.tuple(byte, byte, byte, byte), port, (bytes, port) => {
        const whole = bytes.reduce((sum, each) => sum * 256 + each);
        const spellings = [
          `${whole}`,
          `0x${whole.toString(16)}`,
          bytes.map((each) => `0${each.toString(8)}`).join('.'),
          `${bytes[0]}.${whole % 2 ** 24}`,
          `${bytes.join('.')}.`,
          `[::ffff:${hexPairs(bytes)}]`,
        ];
        for (const spelling of spellings) {
          expect(parseTarget(`${spelling}:${port}`)).toEqual({ host: bytes.join('.'), port });
        }
      }),
    );
  });

  it('reads back what it writes, and never throws', async () => {
    const texts = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.webAuthority({ withPort: true }),
      fc.ipV6(),
    );
    await fc.assert(
      fc.property(texts, (text) => {
        const site = parseSite(text);
        expect(site && parseSite(formatSite(site))).toEqual(site);
      }),
    );
  });

  it('covers a name, or the names below it, and no lookalike', async () => {
    await fc.assert(
      fc.property(fc.domain(), port, (host, port) => {
        const covered = (line) =>
          [host, `a.${host}`, `a${host}`, `${host}.example`].map((each) =>
            covers(parseSite(line), { host: each, port }),
          );
        const line = siteFor({ host, port });
        expect(covered(line)).toEqual([true, false, false, false]);
        expect(covered(`*.${line}`)).toEqual([false, true, false, false]);
        expect(covered(host)[0]).toBe(port === 80 || port === 443);
      }),
    );
  });

  it('tidies what people paste, and names what is not a site', () => {
    const pasted = ['\uFEFF HTTPS://Example.COM./\r', 'example.com', 'bücher.example:8443', '::1'];
    expect(checkSites(pasted)).toEqual(['example.com', 'xn--bcher-kva.example:8443', '[::1]']);
    const bad =
      '*,*.com,a.*.com,*.10.0.0.1,a.com/path,a.com:0,a.com:65536,a b,$(x),10.0.0.0/8,a..b';
    for (const text of bad.split(',')) expect(() => checkSites([text])).toThrow(`"${text}" is not`);
    expect(() => checkSites(['https://me:secret@a.com'])).toThrow('"https://…@a.com" is not');
    for (const sites of Object.values(PRESET_SITES)) expect(checkSites(sites)).toEqual(sites);
  });
});

it("knows git's requests, and no path that a server could read as another", () => {
  const read = (method, path) => gitRequest(method, new URL(`http://git.example${path}`));
  expect(read('GET', '/a/b.git/info/refs?service=git-upload-pack')).toEqual({
    path: '/a/b',
    onlyReads: true,
  });
  expect(read('POST', '/a/b/git-receive-pack')).toEqual({ path: '/a/b', onlyReads: false });
  expect(read('POST', '/a/b.git/info/lfs/objects/batch').onlyReads).toBe(false);
  for (const path of ['/a/..%2fc', '/a/..;/c', '/a//c', '/a/b?x=']) {
    expect(read('POST', `${path}/git-upload-pack`)).toBeUndefined();
  }
  const both = '/a/b/info/refs?service=git-upload-pack&service=git-receive-pack';
  expect(read('GET', both)).toBeUndefined();

  for (const address of ['git@git.example:a/b.git', 'ssh://git@git.example:22/a/b.git']) {
    expect(webAddressOf(address).href).toBe('https://git.example/a/b.git');
  }
  expect(['/a/b', 'C:\\a', 'file:///a'].map(webAddressOf).filter(Boolean)).toEqual([]);
});

it("follows the user's NO_PROXY", () => {
  const variables = {
    HTTPS_PROXY: 'proxy.example:3128',
    no_proxy: '.a.example, 10.0.0.0/8,b.example:8',
  };
  const isProxied = (host) => Boolean(proxyFor({ host, port: 443 }, false, variables));
  expect(['a.example', 'x.a.example', '10.1.2.3', 'localhost'].some(isProxied)).toBe(false);
  expect(['xa.example', '11.1.2.3', 'b.example'].every(isProxied)).toBe(true);
});
