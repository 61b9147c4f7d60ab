// SPDX-License-Identifier: MIT

package dev.objectid;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;

/** Ids without the device, made as MongoDB's drivers make them. */
final class Fallback {
    // Five random bytes and a counter, which carries into them rather than wrap.
    // A JVM cannot fork without running a new program, so one draw is enough.
    private static final AtomicLong TAIL = new AtomicLong(new SecureRandom().nextLong());

    private Fallback() {}

    static byte[] newId() {
        long now = Instant.now().getEpochSecond();
        if (now < 0 || now > 0xffff_ffffL) {
            throw new IllegalStateException(
                    "the clock is outside 1970 to 2106, the years of an id");
        }
        return ByteBuffer.allocate(Device.ID_SIZE)
                .putInt((int) now).putLong(TAIL.getAndIncrement()).array();
    }
}
