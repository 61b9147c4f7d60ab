// SPDX-License-Identifier: GPL-2.0-only
//
// Node's rounds for ./languages. The first few are for the compiler.

const { ObjectId } = require('bson');
const { version } = require('mongodb/package.json');
const { newId } = require('./objectid');

const COUNT = 10000;
const calls = {
  'new ObjectId()': () => new ObjectId(),
  'newId()': () => newId(),
  'new ObjectId(newId())': () => new ObjectId(newId()),
};

for (let turn = -5; turn < 11; turn++) {
  for (const [name, call] of Object.entries(calls)) {
    const start = performance.now();
    for (let i = 0; i < COUNT; i++) exports.kept = call();
    const cost = (performance.now() - start) * 1e6 / COUNT;
    if (turn >= 0) console.log(`Node driver ${version}\t${name}\t${cost}`);
  }
}
