// SPDX-License-Identifier: MIT

package dev.objectid;

import java.io.IOException;

/** {@link DevObjectId} in the shape of the plain example, for programs that began with that. */
public final class ObjectIds {
    /** Opens the device at once. */
    public ObjectIds() throws IOException {
        Device.open();
    }

    /** Returns a fresh id of 12 bytes. */
    public byte[] newId() {
        return DevObjectId.newId();
    }
}
