// SPDX-License-Identifier: GPL-2.0-only
//
// Rust's rounds for ./languages, which gives the versions as an argument.

use bson::oid::ObjectId;
use dev_objectid::{new_id, pool};
use std::{env, hint::black_box, time::Instant};

const COUNT: u32 = 20000;

fn cost(call: impl Fn() -> ObjectId) -> f64 {
    let start = Instant::now();
    for _ in 0..COUNT {
        black_box(call());
    }
    start.elapsed().as_nanos() as f64 / f64::from(COUNT)
}

fn main() {
    let driver = env::args().nth(1).unwrap();

    for turn in -1..11 {
        let costs = [
            ("ObjectId::new()", cost(ObjectId::new)),
            ("plain", cost(|| ObjectId::from_bytes(new_id().unwrap()))),
            (
                "pooled",
                cost(|| ObjectId::from_bytes(pool::new_id().unwrap())),
            ),
        ];
        for (name, cost) in costs.iter().filter(|_| turn >= 0) {
            println!("{driver}\t{name}\t{cost}");
        }
    }
}
