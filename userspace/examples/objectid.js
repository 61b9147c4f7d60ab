// SPDX-License-Identifier: MIT

const fs = require('fs');

const device = fs.openSync('/dev/objectid', 'r');

/** @returns {Buffer} */
function newId() {
  const id = Buffer.allocUnsafe(12);
  if (fs.readSync(device, id, 0, 12, null) !== 12) throw new Error('/dev/objectid gave no id');
  return id;
}

module.exports = { newId };

if (require.main === module) console.log(newId().toString('hex'));
