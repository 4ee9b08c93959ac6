import { readText, replaceFile } from '../../node/files.ts';
import { isSameSecret, newSecret } from '../../node/identity.ts';
import { log } from '../../node/log.ts';
import { paths } from '../../node/paths.ts';
import { type Caller, INSTALL } from './caller.ts';

const CODE_LIFETIME_MS = 2 * 60_000;
/** One that was cut short could be guessed. */
const WHOLE_TOKEN = /^[!-~]{20,}$/;

/** The install's secret, and the short-lived codes that stand in for it on a command line. */
export class Credentials {
  readonly token: string;
  readonly #codes = new Set<string>();

  constructor() {
    const stored = readText(paths.token)?.trim();
    this.token = stored && WHOLE_TOKEN.test(stored) ? stored : newSecret();
    if (this.token === stored) return;
    if (stored) log(`${paths.token} was damaged. It is a new one now, so sign in again.`);
    replaceFile(paths.token, this.token);
  }

  identify(token: string): Caller | undefined {
    return isSameSecret(token, this.token) ? INSTALL : undefined;
  }

  issueCode(): string {
    const code = newSecret();
    this.#codes.add(code);
    setTimeout(() => this.#codes.delete(code), CODE_LIFETIME_MS).unref();
    return code;
  }

  /** The token, the first time only. */
  redeem(code: string): string | undefined {
    return this.#codes.delete(code) ? this.token : undefined;
  }
}
