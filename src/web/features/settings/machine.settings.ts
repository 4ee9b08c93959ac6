import { onDemand } from '../../ui/on-demand.ts';
import type { SettingsTab } from './tab-kinds.ts';

export default [
  {
    name: 'Terminals',
    order: 60,
    command: 'Answer terminal sessions here…',
    load: onDemand(() => import('./Terminals.tsx')),
  },
  {
    name: 'Storage',
    order: 70,
    command: 'Disk use and search index…',
    load: onDemand(() => import('./Storage.tsx')),
  },
  { name: 'Trash', order: 80, command: 'Trash…', load: onDemand(() => import('./Trash.tsx')) },
] satisfies SettingsTab[];
