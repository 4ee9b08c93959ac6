// Import this first. Without the variable, libuv and cmd.exe resolve a bare program name in the
// working directory before PATH, so an untrusted repository could supply git.exe. libuv reads it from
// this process, not from the `env` option, and children inherit it.
if (process.platform === 'win32') process.env.NoDefaultCurrentDirectoryInExePath = '1';
