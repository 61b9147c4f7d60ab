// SPDX-License-Identifier: GPL-2.0-only
//
// Answers judge.py from ObjectIdPool.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

final class Serve {
    static ObjectIdPool pool;

    static byte[] draw(byte[] ids, int from, int count) {
        for (int i = from; i < from + count; i++)
            System.arraycopy(pool.newId(), 0, ids, 12 * i, 12);
        return ids;
    }

    // Each is interrupted, which would close a FileChannel for them all.
    static byte[] onThreads(int threadCount, int count) throws InterruptedException {
        var ids = new byte[12 * threadCount * count];
        var threads = new Thread[threadCount];
        for (int i = 0; i < threadCount; i++) {
            int from = i * count;
            threads[i] = new Thread(() -> {
                Thread.currentThread().interrupt();
                draw(ids, from, count);
            });
            threads[i].start();
        }
        for (var thread : threads)
            thread.join();
        return ids;
    }

    static byte[] answer(String request, long number) throws IOException, InterruptedException {
        int count = (int) number;
        switch (request) {
        case "draw":
            return draw(new byte[12 * count], 0, count);
        case "thread":
            return onThreads(1, count);
        case "threads":
            return onThreads(4, count);
        case "cross":
            while (System.currentTimeMillis() < number * 1000)
                Thread.onSpinWait();
            return draw(new byte[48], 0, 4);
        case "direct":
            return new ObjectIds().newId();
        default:
            throw new IllegalArgumentException(request);
        }
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        var input = new BufferedReader(new InputStreamReader(System.in));
        pool = new ObjectIdPool();
        for (String line; (line = input.readLine()) != null; System.out.flush()) {
            var words = line.split(" ");
            System.out.write(answer(words[0], Long.parseLong(words[1])));
        }
    }
}
