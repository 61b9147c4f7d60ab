// SPDX-License-Identifier: MIT

const { MongoClient, ObjectId } = require('mongodb');
const { newId } = require('./objectid');

const pkFactory = { createPk: () => new ObjectId(newId()) };

module.exports = (uri) => MongoClient.connect(uri, { pkFactory });
