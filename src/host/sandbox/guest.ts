import { ORPCError } from '@orpc/client';
import type { HostClient } from '../../contract/index.ts';
import { messageOf, oneLine } from '../../core/format.ts';
import { BUILD } from '../../node/build.ts';
import { Channel } from '../../node/channel.ts';
import { joinStreams } from '../../node/duplex.ts';
import { conflict, unavailable } from '../../node/errors.ts';
import { greetHost } from '../../node/host-client.ts';
import type { Shadow } from '../guest/inner-host.ts';
import type { Attachment } from './engines/engine.ts';
import type { Layout } from './layout.ts';
import type { Filter } from './network/filter.ts';

const STDERR_KEPT = 2000;
/** Offers to take a connection, kept open so that a new one waits for no round trip. */
const OPEN_OFFERS = 4;
const PATIENCE_MS = 20_000;
/** Others would speak for the outside, as by asking the user to trust one of its folders. */
const ITS_OWN_ERRORS = /^(BAD_REQUEST|NOT_FOUND|CONFLICT|FORBIDDEN|SERVICE_UNAVAILABLE)$/;

function explain(error: unknown, isOpen: boolean): unknown {
  if (!isOpen) return unavailable('The sandbox has stopped.');
  const isOverreach = error instanceof ORPCError && !ITS_OWN_ERRORS.test(error.code);
  return isOverreach ? conflict(oneLine(messageOf(error), 2000)) : error;
}

/** The link to the program in a sandbox. An agent may have taken that over. */
export class Guest {
  readonly channel: Channel;
  /** Resolves, with what it last complained of, once it is gone. */
  readonly gone: Promise<string>;
  readonly #attachment: Attachment;
  readonly #filter: Filter;
  #client: HostClient | undefined;
  #stderr = '';
  #verdict: string | undefined;

  constructor(attachment: Attachment, filter: Filter) {
    const { child } = attachment.process;
    this.#attachment = attachment;
    this.#filter = filter;
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_KEPT);
    });
    child.on('error', (error) => (this.#stderr += messageOf(error)));
    this.channel = new Channel(joinStreams(child.stdout, child.stdin));
    child.once('exit', () => this.channel.close());
    this.gone = this.channel.closed.then(async () => {
      filter.close();
      await attachment.process.end();
      return this.#verdict ?? oneLine(this.#stderr, 500);
    });
  }

  /** The workspace's part of the contract. */
  get client(): HostClient {
    if (!this.#client) throw unavailable('The sandbox is starting.');
    return this.#client;
  }

  async connectFilter(layout: Layout): Promise<void> {
    let { proxyUrl } = this.#attachment;
    if (!proxyUrl) {
      proxyUrl = `http://127.0.0.1:${Number(await this.channel.call('listen'))}`;
      for (let count = 0; count < OPEN_OFFERS; count++) this.#offer();
    }
    const furnishings = await this.#filter.furnishings(proxyUrl, layout);
    await this.channel.call('configure', {}, Buffer.from(JSON.stringify(furnishings)));
  }

  async startHost(shadow: Shadow): Promise<void> {
    await this.channel.call('start', shadow);
    const { stream } = this.channel.open('contract');
    const proof = { identity: BUILD, secret: '' };
    this.#client = (await greetHost(stream, proof, explain)).client;
  }

  /** Ends all that runs inside, but for the guest itself. False if that had to go too. */
  async stopWork(): Promise<boolean> {
    await this.#insist('stop').catch(() => this.end());
    return this.channel.isOpen;
  }

  endIfFrozen(): void {
    this.#insist('ping').catch(() => {});
  }

  /** For one that has gone past a limit. The reason takes the place of its own complaint. */
  cutOff(reason: string): void {
    this.#verdict ??= reason;
    this.channel.close();
  }

  async end(): Promise<void> {
    this.channel.close();
    await this.gone;
  }

  /** One that does not answer is ended. Its files stay, for the next to save. */
  #insist(name: string): Promise<unknown> {
    const impatience = setTimeout(() => this.channel.close(), PATIENCE_MS);
    return this.channel.call(name).finally(() => clearTimeout(impatience));
  }

  #offer(): void {
    const { stream } = this.channel.open('accept');
    stream.once('data', (first: Buffer) => {
      stream.pause().unshift(first);
      this.#filter.accept(stream);
      stream.resume();
      this.#offer();
    });
  }
}
