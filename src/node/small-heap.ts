// Import this first. After one burst of work, such as loading the rest, V8 would keep some 30 MB of
// room for young objects for good, and the hub and the host run all day.
import { setFlagsFromString } from 'node:v8';

setFlagsFromString('--semi-space-growth-factor=1');
setFlagsFromString('--optimize-for-size');
// The optimising compiler costs 8 MB, and their work is parsing and I/O, which it does not speed up.
setFlagsFromString('--max-opt=1');
// From `startDetached`. It has been read by now, and is not for the programs that this one starts.
delete process.env.MALLOC_MMAP_THRESHOLD_;
