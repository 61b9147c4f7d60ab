// SPDX-License-Identifier: MIT

package dev.objectid;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/**
 * MongoDB-style ids from /dev/objectid, with one read for each.
 *
 * <p>The first call opens the device. If it is not to be had, calls throw an {@link
 * UncheckedIOException}, unless the environment has {@code OBJECTID_FALLBACK=1}. Ids are then
 * made as MongoDB's drivers make them.
 */
public final class DevObjectId {
    private DevObjectId() {}

    /** Returns a fresh id of 12 bytes. The device's ids increase across all threads. */
    public static byte[] newId() {
        try {
            InputStream device = Device.open();
            if (device == null) {
                return Fallback.newId();
            }
            byte[] id = new byte[Device.ID_SIZE];
            Device.read(device, id);
            return id;
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    /** Returns "device" or "fallback", or throws what keeps {@link #newId} from using either. */
    public static String source() {
        try {
            return Device.open() == null ? "fallback" : "device";
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }
}
