// SPDX-License-Identifier: GPL-2.0-only

use std::{fs::File, process, thread};

#[allow(dead_code)]
mod plain {
    include!("objectid.rs");

    pub fn hex_id(device: &File) -> String {
        new_id(device)
            .unwrap()
            .map(|byte| format!("{byte:02x}"))
            .concat()
    }
}

fn main() {
    let device = &File::open("/dev/objectid").unwrap();

    thread::scope(|scope| {
        for reader in 0..2 {
            scope.spawn(move || {
                for _ in 0..1000 {
                    println!("{} {} {reader}", plain::hex_id(device), process::id());
                }
            });
        }
    });
}
