// SPDX-License-Identifier: MIT

import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;

public final class ObjectIds {
    private final FileInputStream device;

    public ObjectIds() throws IOException {
        device = new FileInputStream("/dev/objectid");
    }

    public byte[] newId() {
        byte[] id = new byte[12];
        try {
            if (device.read(id) != id.length) {
                throw new IOException("/dev/objectid gave no id");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return id;
    }

    public static void main(String[] args) throws IOException {
        System.out.printf("%024x%n", new BigInteger(1, new ObjectIds().newId()));
    }
}
