type CallOptions = { signal?: AbortSignal };
type CallProcedure = (path: string[], input: unknown, options?: CallOptions) => Promise<unknown>;

/** Has every string property but `then`, so that it can be the value of a promise. */
const createNamespace = (getMember: (name: string) => unknown) =>
  new Proxy(
    {},
    {
      get: (_, name) => (typeof name === 'string' && name !== 'then' ? getMember(name) : undefined),
    },
  );

/**
 * A client whose `domain.procedure(input, options)` goes to `call`. oRPC's own client cannot reach
 * `rewinds.apply`: it resolves that name to `Function.prototype.apply`.
 */
export const createRpcClient = <Client>(call: CallProcedure) =>
  createNamespace((domain) =>
    createNamespace(
      (procedure) => (input: unknown, options?: CallOptions) =>
        call([domain, procedure], input, options),
    ),
  ) as Client;
