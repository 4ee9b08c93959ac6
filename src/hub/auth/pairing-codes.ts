import { randomInt } from 'node:crypto';
import { LIMITS } from '../../contract/limits.ts';

/** No letter that is easily taken for another. Sixteen of them are 78 bits, past any guessing. */
const CODE_LETTERS = 'ABCDEFGHJKMNPQRSTVWXYZ23456789';
const CODE_LENGTH = 16;

const normalizeCode = (typed: string) => typed.toUpperCase().replace(/[\s-]/g, '');

/** Codes that a person can type. Each works once, for a few minutes. */
export class PairingCodes<Invitation> {
  readonly #open = new Map<string, { invitation: Invitation; expiresAt: number }>();

  issue(invitation: Invitation): { code: string; expiresAt: number } {
    const letter = () => CODE_LETTERS[randomInt(CODE_LETTERS.length)];
    const code = Array.from({ length: CODE_LENGTH }, letter).join('');
    const expiresAt = Date.now() + LIMITS.pairingSeconds * 1000;
    this.#open.set(code, { invitation, expiresAt });
    setTimeout(() => this.#open.delete(code), expiresAt - Date.now()).unref();
    return { code: code.replace(/.{4}(?!$)/g, '$&-'), expiresAt };
  }

  redeem(typed: string): Invitation | undefined {
    const invitation = this.find(typed);
    this.#open.delete(normalizeCode(typed));
    return invitation;
  }

  /** Leaves the code usable. */
  find(typed: string): Invitation | undefined {
    const open = this.#open.get(normalizeCode(typed));
    // By the clock, since a timer stands still while the machine sleeps.
    return open && open.expiresAt >= Date.now() ? open.invitation : undefined;
  }

  withdraw(which: (invitation: Invitation) => boolean = () => true): void {
    for (const [code, { invitation }] of this.#open) if (which(invitation)) this.#open.delete(code);
  }
}
