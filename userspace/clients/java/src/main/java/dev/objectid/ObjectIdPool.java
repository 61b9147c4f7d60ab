// SPDX-License-Identifier: MIT

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Ids from /dev/objectid, read in batches. One pool serves all threads, in one order.
 *
 * <p>FileChannel cannot map the device's page, which tells of a cloned VM or a new machine
 * field. So a batch is dropped a millisecond after it was asked for. That also keeps it
 * from outliving its second by more than a millisecond.
 */
public final class ObjectIdPool {
    private static final Path PATH = Path.of("/dev/objectid");
    private static final int ID_SIZE = 12;
    private static final int MAX_IDS = 1024;
    private static final long LIFE_NANOS = 1_000_000;

    private static final class Batch {
        final byte[] ids;
        final int count;
        final long askedAt;
        final AtomicInteger taken = new AtomicInteger(); // It can pass count.

        Batch(byte[] ids, int count, long askedAt) {
            this.ids = ids;
            this.count = count;
            this.askedAt = askedAt;
        }

        boolean isFresh(long now) {
            return now - askedAt < LIFE_NANOS;
        }
    }

    private final InputStream device;
    private volatile Batch current = new Batch(new byte[0], 0, System.nanoTime());

    public ObjectIdPool() throws IOException {
        // SYNC puts each batch above the last, whichever thread reads it. Unlike a
        // FileChannel, this stream stays open when a thread is interrupted.
        device = Files.newInputStream(PATH, StandardOpenOption.SYNC);
    }

    /** Returns 12 bytes that are the caller's to keep. */
    public byte[] newId() {
        Batch batch = current;
        if (!batch.isFresh(System.nanoTime())) {
            batch = refill();
        }
        int index;
        while ((index = batch.taken.getAndIncrement()) >= batch.count) {
            batch = refill();
        }

        byte[] id = new byte[ID_SIZE];
        for (int i = 0; i < ID_SIZE; i++) {
            id[i] = batch.ids[index * ID_SIZE + i];
        }
        return id;
    }

    private synchronized Batch refill() {
        // The time before the read: a pause after it must expire the batch.
        long now = System.nanoTime();
        Batch last = current;
        int used = Math.min(last.taken.get(), last.count);
        if (last.isFresh(now) && used < last.count) {
            return last; // Another thread was here first.
        }

        // Batches double while they are used up in time, so a slow caller reads one id.
        int count = last.isFresh(now) ? used * 2 : used / 2;
        byte[] ids = new byte[Math.min(Math.max(count, 1), MAX_IDS) * ID_SIZE];
        current = new Batch(ids, read(ids), now);
        return current;
    }

    /** Returns how many ids it read, which may be fewer than fit. */
    private int read(byte[] ids) {
        try {
            int size = device.read(ids);
            if (size <= 0 || size % ID_SIZE != 0) {
                throw new IOException(PATH + " is not the objectid device");
            }
            return size / ID_SIZE;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
