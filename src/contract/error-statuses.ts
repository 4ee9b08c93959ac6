import { COMMON_ERROR_STATUSES } from '@orpc/client';

/** The HTTP status of each error code. */
export const ERROR_STATUSES: Record<string, number> = {
  ...COMMON_ERROR_STATUSES,
  UNTRUSTED_FOLDER: 403,
  INSUFFICIENT_STORAGE: 507,
};

export interface ErrorJson {
  code: string;
  message: string;
  data?: unknown;
}

export const getErrorStatus = (code: string): number =>
  (Object.hasOwn(ERROR_STATUSES, code) && ERROR_STATUSES[code]) || 500;

/** An error as REST and the sockets send it. oRPC's own JSON has no `status`. */
export const toErrorBody = ({ code, message, data }: ErrorJson) => ({
  defined: false,
  code,
  status: getErrorStatus(code),
  message,
  data,
});
