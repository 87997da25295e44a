// `npm start`: the demo when given no arguments, and paths relative to where npm was typed.
if (process.argv.length === 2) process.argv.push('demo');
process.chdir(process.env.INIT_CWD ?? '.');
await import(new URL('./trainwatch.js', import.meta.url).href);
