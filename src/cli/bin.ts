#!/usr/bin/env node
import { exitIfNodeIsUnsupported } from '../node/node-version.js';

exitIfNodeIsUnsupported();
// A static import would be parsed and linked before the check, and fail there on an older Node.js.
void import('./main.ts');
