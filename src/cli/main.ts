import { exitOnError } from './exit.ts';
import { endQuietlyOnClosedPipe } from './output.ts';
import { runProgram } from './program.ts';

process.on('uncaughtException', exitOnError);
process.on('unhandledRejection', exitOnError);
endQuietlyOnClosedPipe();
runProgram(process.argv).catch(exitOnError);
