import { linux } from './linux.ts';
import { macos } from './macos.ts';
import type { Platform } from './types.ts';
import { windows } from './windows.ts';

const PLATFORMS: Partial<Record<NodeJS.Platform, Platform>> = { darwin: macos, win32: windows };

export const platform = PLATFORMS[process.platform] ?? linux;
