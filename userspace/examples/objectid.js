// SPDX-License-Identifier: MIT

const fs = require('node:fs');

const device = fs.openSync('/dev/objectid', 'r');

function newId() {
  const id = Buffer.allocUnsafe(12);
  fs.readSync(device, id, 0, 12, null);
  return id;
}

module.exports = { newId };

if (require.main === module) console.log(newId().toString('hex'));
