// SPDX-License-Identifier: GPL-2.0-only
//
// Answers judge.py from pool.js.

const { once } = require('events');
const readline = require('readline');
const { Worker, isMainThread, parentPort, workerData } = require('worker_threads');
const plain = require('./objectid');
const { newId } = require('./pool');

// It keeps every id until the last is drawn, so none may be overwritten.
const draw = (count) => Buffer.concat(Array.from({ length: count }, newId));

const onWorker = async (count) => {
  const [ids] = await once(new Worker(__filename, { workerData: count }), 'message');
  return ids;
};

const requests = {
  draw,
  threads: async (count) => Buffer.concat(await Promise.all(Array(4).fill(count).map(onWorker))),
  cross(second) {
    while (Date.now() < second * 1000);
    return draw(4);
  },
  direct: plain.newId,
};

if (isMainThread) {
  readline.createInterface({ input: process.stdin }).on('line', (line) => {
    const [request, number] = line.split(' ');
    Promise.resolve(requests[request](Number(number))).then((ids) => process.stdout.write(ids));
  });
} else {
  parentPort.postMessage(draw(workerData));
}
