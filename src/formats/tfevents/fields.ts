// Protobuf keys (field number and wire type) of the messages in an event file, from tensorboard 2.20.
import { fieldKey, WIRE } from '../framing/protobuf.ts';

export const EVENT = {
  wallTime: fieldKey(1, WIRE.fixed64),
  step: fieldKey(2, WIRE.varint),
  summary: fieldKey(5, WIRE.bytes),
  sessionLog: fieldKey(7, WIRE.bytes),
} as const;

export const SUMMARY_VALUE = fieldKey(1, WIRE.bytes);

export const VALUE = {
  tag: fieldKey(1, WIRE.bytes),
  simpleValue: fieldKey(2, WIRE.fixed32),
  tensor: fieldKey(8, WIRE.bytes),
  metadata: fieldKey(9, WIRE.bytes),
} as const;

export const SESSION_STATUS_FIELD = 1;
export const SESSION_START = 1;
