import { kitLoader } from '../../node/kit-loader.ts';

export const loadKit = kitLoader<typeof import('./kit.ts')>('sandboxes');
