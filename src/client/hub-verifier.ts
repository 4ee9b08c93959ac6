import { HUB_PROOF_PATH, type HubProofKey } from '../contract/wire.ts';

const TIMEOUT_MS = 5000;
const REPEAT_INTERVAL_MS = 500;
const HMAC = { name: 'HMAC', hash: 'SHA-256' };

async function computeHmac(key: string, message: string): Promise<string> {
  const encoder = new TextEncoder();
  const imported = await crypto.subtle.importKey('raw', encoder.encode(key), HMAC, false, ['sign']);
  const digest = await crypto.subtle.sign(HMAC, imported, encoder.encode(message));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Any local user can listen on the hub's port while it is down, and must not receive the token. */
export class HubVerifier {
  readonly #url: string;
  #proofKey: HubProofKey | undefined;

  /** `proofKey` is that of a hub that another verifier has pinned. */
  constructor(url: string, proofKey?: HubProofKey) {
    this.#url = url;
    this.#proofKey = proofKey;
  }

  /** Remembers the present listener as the hub, unless one is remembered. Over https, TLS does that. */
  async pinHub(): Promise<HubProofKey | undefined> {
    if (this.#proofKey || this.#url.startsWith('https:')) return this.#proofKey;
    const { id, key } = await this.#fetchJson<HubProofKey>('');
    if (id && key) this.#proofKey ??= { id, key };
    return this.#proofKey;
  }

  /** True without a pinned hub, as with one of an earlier release. */
  async isPinnedHubListening(): Promise<boolean> {
    if (!this.#proofKey) return true;
    const { id, key } = this.#proofKey;
    const challenge = crypto.randomUUID();
    const { proof } = await this.#fetchJson<{ proof: string }>(`?id=${id}&challenge=${challenge}`);
    return proof === (await computeHmac(key, challenge));
  }

  /** A browser may send a request on a pooled connection that has died, so a late one is repeated. */
  async #fetchJson<Body>(query: string): Promise<Partial<Body>> {
    const done = new AbortController();
    const signal = AbortSignal.any([done.signal, AbortSignal.timeout(TIMEOUT_MS)]);
    const { promise, resolve } = Promise.withResolvers<Partial<Body> | null>();
    const sendRequest = () =>
      void fetch(this.#url + HUB_PROOF_PATH + query, { signal, cache: 'no-store' })
        .then((response) => response.json())
        .then(resolve, () => resolve(null));
    const timer = setInterval(sendRequest, REPEAT_INTERVAL_MS);
    sendRequest();
    const body = await promise;
    clearInterval(timer);
    done.abort();
    return { ...body };
  }
}
