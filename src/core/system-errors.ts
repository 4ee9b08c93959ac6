// Readable text for the errors of system calls, whose own messages are errno codes.

interface SystemError extends Error {
  code: string;
  syscall: string;
  path?: string;
  hostname?: string;
  address?: string;
  port?: number;
}

/** Faults of a path or an argument, which the user can correct. */
const INPUT_REASONS: Record<string, string> = {
  E2BIG: 'its arguments and environment are longer than the system allows',
  EACCES: 'permission is denied',
  EBUSY: 'another program holds it',
  EEXIST: 'it already exists',
  EISDIR: 'it is a directory',
  ELOOP: 'it is a link that leads in a circle',
  ENAMETOOLONG: 'its name is too long',
  ENOENT: 'it does not exist',
  ENOTDIR: 'a part of its path is not a directory',
  ENOTEMPTY: 'the directory is not empty',
  EPERM: 'permission is denied',
  EROFS: 'the disk is read-only',
};

const REASONS: Record<string, string> = {
  ...INPUT_REASONS,
  EADDRINUSE: 'another program uses that port',
  EADDRNOTAVAIL: 'it is not an address of this machine',
  EAGAIN: 'the system is out of resources',
  EAI_AGAIN: 'the DNS server did not answer',
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the other side closed the connection',
  EDQUOT: 'the disk quota is used up',
  EHOSTUNREACH: 'the machine is unreachable',
  EMFILE: 'too many files are open',
  ENETUNREACH: 'the network is unreachable',
  ENOMEM: 'the system is out of memory',
  ENOSPC: 'the disk is full',
  ENOTFOUND: 'DNS does not know that name',
  EPIPE: 'the other side closed the connection',
  ETIMEDOUT: 'the operation timed out',
};

const VERBS: Record<string, string> = {
  connect: 'connect to',
  copyfile: 'copy',
  getaddrinfo: 'resolve',
  listen: 'listen on',
  mkdir: 'create',
  mkdtemp: 'create',
  open: 'open',
  read: 'read',
  rename: 'move',
  rm: 'delete',
  rmdir: 'delete',
  scandir: 'list',
  spawn: 'run',
  spawnSync: 'run',
  unlink: 'delete',
  write: 'write',
};

export const isSystemError = (error: unknown): error is SystemError =>
  error instanceof Error && 'syscall' in error && typeof (error as SystemError).code === 'string';

export const isCorrectableError = (error: unknown): error is SystemError =>
  isSystemError(error) && error.code in INPUT_REASONS;

/** The clause after the colon, for a caller that names the path itself. */
export function getSystemErrorReason({ code, syscall, message }: SystemError): string {
  // A missing working directory has the same code: see `findMissingDirectoryError`.
  if (code === 'ENOENT' && syscall.startsWith('spawn'))
    return 'it is not installed, or not on the PATH';
  return REASONS[code] ?? /\bE[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? `system error ${code}`;
}

export function describeSystemError(error: SystemError): string {
  const { syscall, path, hostname, address, port } = error;
  const verb = VERBS[syscall.replace(/ .*/s, '')] ?? 'access';
  const endpoint = address && port && port > 0 ? `${address}:${port}` : address;
  const target = path ?? hostname ?? endpoint ?? (verb === 'run' ? 'the command' : 'data');
  return `Cannot ${verb} ${target}: ${getSystemErrorReason(error)}.`;
}
