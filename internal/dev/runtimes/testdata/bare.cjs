// The least that answers resave, for the adapter's speed to be held against.
"use strict";

const fs = require("node:fs");

const marker = `@${process.env.COMPATCHECK_TOKEN}`;
const buffer = Buffer.alloc(1 << 20);

fs.writeSync(1, `${marker} hello protocol=1 verb=6\n1resave`);
for (let size; (size = fs.readSync(0, buffer)) > 0;) {
  const start = buffer.indexOf("\n") + 1;
  const end = start + Number(buffer.toString("latin1", buffer.indexOf("=") + 1, start));
  while (size < end) size += fs.readSync(0, buffer, size, end - size, null);
  const save = JSON.stringify(JSON.parse(buffer.toString("utf8", start, end)));
  fs.writeSync(1, `${marker} ok save=${Buffer.byteLength(save)}\n${save}`);
}
