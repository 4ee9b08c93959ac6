import { errorCode, readJson } from './files.ts';
import { paths } from './paths.ts';

export interface HubAddress {
  pid: number;
  url: string;
  build: string;
}

export interface HostAddress {
  pid: number;
  socket: string;
  secret: string;
}

/** Whether a process of this user has that pid. */
export function isOurs(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    if (errorCode(error) === 'ESRCH' || errorCode(error) === 'EPERM') return false;
    throw error;
  }
}

/** The file outlives a killed process, and someone else may listen at that address by now. */
function readAddress<Address extends { pid: number }>(path: string): Address | undefined {
  const address = readJson<Address>(path);
  return address && Number.isInteger(address.pid) && address.pid > 0 && isOurs(address.pid)
    ? address
    : undefined;
}

export const readHubAddress = () => readAddress<HubAddress>(paths.hubAddress);
export const readHostAddress = () => readAddress<HostAddress>(paths.hostAddress);
