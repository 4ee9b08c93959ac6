// Edits the query as text: `URLSearchParams` would re-encode the page's own parameters.
import { PREVIEW_KEY_PARAMETER } from '../contract/wire.ts';

const PREFIX = `${PREVIEW_KEY_PARAMETER}=`;

/** `address` with `key` as its access key, or with none. */
export function setPreviewKey(address: string, key: string | null | undefined): string {
  const url = new URL(address);
  const parameters = url.search ? url.search.slice(1).split('&') : [];
  const others = parameters.filter((parameter) => !parameter.startsWith(PREFIX));
  url.search = [...others, ...(key ? [PREFIX + key] : [])].join('&');
  return url.href;
}
