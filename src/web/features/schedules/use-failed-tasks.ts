import type { FailedTask } from '../../../contract/schedules.ts';
import { api } from '../../hub.ts';
import { sharedWatch } from '../../ui/shared-watch.ts';

const useFailures = sharedWatch((_, signal) => api.schedules.watchFailures(undefined, { signal }));

/** Tasks whose last run could not start. For owners only: the hub refuses any other device. */
export const useFailedTasks = (): FailedTask[] => useFailures('').value ?? [];
