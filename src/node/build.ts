// Filled in by the bundler.
declare const ROPEWALK_VERSION: string;
declare const ROPEWALK_BUILD: string;

export const VERSION = ROPEWALK_VERSION;
export const BUILD = ROPEWALK_BUILD;
