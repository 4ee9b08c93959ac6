/** Runs pieces of work one at a time, in the order in which they came. */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();

  take<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.#last.then(work);
    this.#last = done.catch(() => {});
    return done;
  }
}

/** The same for each key apart. A key is forgotten once its work is done. */
export class TurnsByKey<Key> {
  readonly #last = new Map<Key, Promise<unknown>>();

  take<Result>(key: Key, work: () => Result | Promise<Result>): Promise<Result> {
    const done = Promise.resolve(this.#last.get(key)).then(work);
    const forget = () => this.#last.get(key) === over && this.#last.delete(key);
    const over: Promise<unknown> = done.then(forget, forget);
    this.#last.set(key, over);
    return done;
  }
}
