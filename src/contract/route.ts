import { oc } from '@orpc/contract';
import { openapi } from '@orpc/openapi';

type HttpMethod = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
type HttpPath = `/${string}`;

/** A procedure that is also a REST route. */
export const route = (method: HttpMethod, path: HttpPath, summary: string) =>
  oc.meta(openapi({ method, path, summary }));

/** The same for routes whose paths all begin with `start`. */
export const routesUnder =
  (start: HttpPath) => (method: HttpMethod, end: string, summary: string) =>
    route(method, `${start}${end}`, summary);
