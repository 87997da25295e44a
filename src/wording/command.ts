const INTERPRETER = /^\S*(?:python[\d.]*|node)(?: -u)? (?=[^-])/;
const OUR_RUN = /^\S*trainwatch(?:\.js)? run (?:.*? )?-- /;
const FOLDERS = /(^| )\/\S*\/(?=\S)/g;

/** The script and its arguments tell jobs apart. `trainwatch run`, the interpreter and the folders before them do not. */
export const shortCommand = (command: string): string =>
  command.replace(INTERPRETER, '').replace(OUR_RUN, '').replace(INTERPRETER, '').replace(FOLDERS, '$1');

/** Our own command starts Node on a script, which nobody typed. */
export const asTyped = (command: string): string => command.replace(/^\S*node \S*trainwatch\.js /, 'trainwatch ');

/** Quoted if a shell would not take it as one word. */
export const shellWord = (text: string): string =>
  /^[\w./@%+=:,-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
