// All of sandboxes that a host without one can do without. It is a bundle of its own.
export { BUILD } from '../../node/build.ts';
export { extrasFor } from './connectors/extras.ts';
export { lend } from './connectors/lend.ts';
export { admitExtras, offersIn } from './connectors/offers.ts';
export { ENGINE_BY_NAME } from './engines/all.ts';
export { modelProblem, setKey, storedKeys } from './network/keys.ts';
export { checkSites } from './network/sites.ts';
export { Sandbox } from './sandbox.ts';
export { admitSource, discardWork, download, importWork, originOf } from './work/work.ts';
